#pragma once

#include <span>

#include "data/sources/source.h"
#include "data/synth/composer.h"
#include "data/synth/render.h"

namespace crnn::data {

/// Lines drawn from fonts and text, each a function of the seed and its index.
class SynthSource final : public Source {
 public:
  struct Rendered {
    cv::Mat image;  ///< Grey or RGB, at a scan's resolution.
    Text label;     ///< Empty for bare paper, which only an endless source gives.

    Line scaled(const Preprocessing& preprocessing) const;
  };

  /// Words that no font can draw are reported and left out. `expected_width` estimates the width
  /// after `preprocessing`.
  SynthSource(SynthSettings settings, Corpus corpus, const TextSettings& text,
              const Preprocessing& preprocessing, std::uint64_t seed, const Log& log = {});
  SynthSource(const SynthSource&) = delete;
  SynthSource& operator=(const SynthSource&) = delete;

  /// Ranks the fonts by their likeness to some real lines, favours the nearest as the settings say,
  /// and names them in the log.
  void favour_fonts_like(std::span<const Image> crops, int threads, const Log& log);

  Rendered render(std::uint64_t index) const;

  std::optional<std::uint64_t> size() const override { return settings_.lines; }
  int expected_width(std::uint64_t index) const override;
  Line line(std::uint64_t index, const Preprocessing& preprocessing) const override;

 private:
  enum class Medium : std::uint8_t { print, hand, screen, bare_paper };

  Medium medium_of(std::uint64_t index) const;
  std::vector<TypesetLine> specimen(const Font& font, std::uint64_t count) const;
  TypesetLine typeset(std::uint64_t index, std::uint64_t attempt) const;

  SynthSettings settings_;
  Corpus corpus_;
  TextSettings text_;
  Preprocessing preprocessing_;
  std::uint64_t seed_;
  FontSet fonts_;
  Composer composer_;
};

}  // namespace crnn::data
