#pragma once

#include <span>

#include "data/sources/source.h"
#include "data/synth/corpus.h"
#include "data/synth/render.h"
#include "data/synth/synth_settings.h"

namespace crnn::data {

/// Lines drawn from fonts and text, each a function of the seed and its index.
class SynthSource final : public Source {
 public:
  struct Rendered {
    cv::Mat image;  ///< Grey, at a scan's resolution.
    Text label;

    Line scaled(const Preprocessing& preprocessing) const;
  };

  /// Words that no font can draw are reported and left out. `height` scales `expected_width`.
  SynthSource(SynthSettings settings, Corpus corpus, const TextSettings& text, int height,
              std::uint64_t seed);

  /// Ranks the fonts by their likeness to some real lines, favours the nearest as the settings say,
  /// and names them in the log.
  void favour_fonts_like(std::span<const Image> crops, int threads);

  Rendered render(std::uint64_t index) const;

  std::optional<std::uint64_t> size() const override { return settings_.lines; }
  int expected_width(std::uint64_t index) const override;
  Line line(std::uint64_t index, const Preprocessing& preprocessing) const override;

 private:
  Text compose(Random& random) const;
  std::vector<TypesetLine> specimen(const Font& font, std::uint64_t count) const;
  TypesetLine typeset(std::uint64_t index, std::uint64_t attempt) const;

  SynthSettings settings_;
  Corpus corpus_;
  TextSettings text_;
  int height_;
  std::uint64_t seed_;
  FontSet fonts_;
};

}  // namespace crnn::data
