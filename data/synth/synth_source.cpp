#include "data/synth/synth_source.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <opencv2/imgproc.hpp>
#include <spdlog/spdlog.h>

#include "data/base/input_error.h"
#include "data/base/prefetcher.h"
#include "data/image/color.h"
#include "data/image/opencv.h"
#include "data/synth/damage.h"
#include "data/synth/likeness.h"
#include "data/text/bidi.h"

namespace crnn::data {

SynthSource::SynthSource(SynthSettings settings, Corpus corpus, const TextSettings& text,
                         int height, std::uint64_t seed)
    : settings_(std::move(settings)),
      corpus_(std::move(corpus)),
      text_(text),
      height_(height),
      seed_(seed),
      fonts_(settings_.fonts, corpus_.alphabet()) {
  corpus_.keep_words([&](TextView word) { return fonts_.can_draw(word); },
                     "is in none of the fonts", "add a font that has it to synth.fonts");
  if (settings_.max_words > 1 && !fonts_.can_draw(U" ")) {
    throw InputError("none of the fonts has a space", "add one that has, or set max_words: 1");
  }
  spdlog::info("rendering lines from {} words in {} fonts", corpus_.words().size(), fonts_.size());
}

Text SynthSource::compose(Random& random) const {
  const std::vector<Text>& words = corpus_.words();
  const std::uint64_t count =
      settings_.min_words + random.below(settings_.max_words - settings_.min_words + 1);
  Text label;
  std::size_t position = random.below(words.size());
  for (std::uint64_t i = 0; i < count; ++i) {
    if (random.chance(settings_.boost)) position = corpus_.find_rare(random);
    Text word = words[position];
    if (random.chance(settings_.invented)) {
      const Text invented = corpus_.invent(word, random);
      // An invented letter could compose with the mark after it into one outside the charset.
      if (fonts_.can_draw(invented) && normalize(invented, text_.normalize) == invented) {
        word = invented;
      }
    }
    // A word that starts with a mark would put it on the space, which may be in another font.
    if (i > 0 && !fonts_.can_draw(U' ' + word)) continue;
    label += i > 0 ? U' ' + word : word;
    // Mostly running text, with jumps so that a short text gives many lines.
    position = random.chance(0.5) ? (position + 1) % words.size() : random.below(words.size());
  }
  return label;
}

/// Some lines of the text's own words, the same in every font that has them.
std::vector<TypesetLine> SynthSource::specimen(const Font& font, std::uint64_t count) const {
  constexpr std::size_t kLength = 40;
  constexpr int kTriesPerLine = 40;
  std::vector<TypesetLine> lines;
  for (std::uint64_t i = 0; i < count; ++i) {
    Random random{fingerprint("specimen"), i};
    Text text;
    for (int tries = 0; tries < kTriesPerLine && text.size() < kLength; ++tries) {
      const Text word = (text.empty() ? U"" : U" ") + random.pick(corpus_.words());
      if (font.covers(word)) text += word;
    }
    if (text.empty()) continue;
    lines.push_back(
        {text, std::vector(text.size(), &font), runs_right_to_left(text, text_.direction)});
  }
  return lines;
}

void SynthSource::favour_fonts_like(std::span<const Image> crops, int threads) {
  constexpr std::size_t kFavourites = 12;
  constexpr std::size_t kNamed = 5;
  if (crops.empty() || settings_.favour == 0 || fonts_.size() < 2) return;
  const Likeness likeness(crops);
  std::vector<std::pair<double, std::size_t>> ranked(fonts_.size());  // A score, and a font.
  for (std::size_t i = 0; i < ranked.size(); ++i) ranked[i].second = i;
  // One line of each font sorts out most, and a longer specimen ranks the rest.
  for (const auto& [lines, kept] : {std::pair(1, 3 * kFavourites), std::pair(5, kFavourites)}) {
    ranked = parallel_map(ranked.size(), threads, [&, count = lines](std::size_t i) {
      const std::size_t font = ranked[i].second;
      return std::pair(likeness.of(specimen(fonts_[font], count)), font);
    });
    std::erase_if(ranked, [](const auto& entry) { return !(entry.first > 0); });
    std::ranges::sort(ranked, std::greater());
    ranked.resize(std::min(ranked.size(), kept));
  }
  if (ranked.empty()) return;
  std::vector<std::size_t> order;
  std::vector<std::string> names;
  for (const auto& [score, font] : ranked) {
    order.push_back(font);
    const std::string file = std::filesystem::path(fonts_[font].file).filename();
    if (names.size() < kNamed) names.push_back(fmt::format("{} ({:.3f})", file, score));
  }
  spdlog::info("the fonts most like the real lines are favoured: {}", fmt::join(names, ", "));
  fonts_.favour(std::move(order), settings_.favour);
}

TypesetLine SynthSource::typeset(std::uint64_t index, std::uint64_t attempt) const {
  Random random{seed_, fingerprint("text"), index, attempt};
  Text text = compose(random);
  std::vector<const Font*> fonts = fonts_.choose(text, random);
  const bool right_to_left = runs_right_to_left(text, text_.direction);
  const double extra_space = random.chance(0.5) ? random.uniform(0, 0.4) : 0;
  return {std::move(text), std::move(fonts), right_to_left, extra_space};
}

SynthSource::Rendered SynthSource::render(std::uint64_t index) const {
  const WithoutIpp without_ipp;
  constexpr std::uint64_t kAttempts = 200;
  Random random{seed_, fingerprint("look"), index};
  const int em = cvRound(random.uniform(32, 48) * std::max(1.0, height_ / 48.0));
  for (std::uint64_t attempt = 0; attempt < kAttempts; ++attempt) {
    const TypesetLine line = typeset(index, attempt);
    if (const auto ink = render_ink(line, em)) {
      return {print_and_scan(*ink, em, settings_.damage, random), line.text};
    }
  }
  throw InputError(fmt::format("{}: the fonts cannot shape lines such as '{}'", corpus_.name(),
                               to_utf8(typeset(index, 0).text)),
                   "remove marks that have no letter to stand on, or use other fonts");
}

int SynthSource::expected_width(std::uint64_t index) const {
  const TypesetLine line = typeset(index, 0);
  double ems = kMaxMargin;
  for (std::size_t i = 0; i < line.text.size(); ++i) {
    ems += line.fonts[i]->advances.at(line.text[i]) + (line.text[i] == U' ' ? line.extra_space : 0);
  }
  return cvRound(ems / (1 + kMaxMargin) * height_);
}

Line SynthSource::line(std::uint64_t index, const Preprocessing& preprocessing) const {
  return render(index).scaled(preprocessing);
}

Line SynthSource::Rendered::scaled(const Preprocessing& preprocessing) const {
  const Image pixels = with_channels(to_image(image), preprocessing.channels);
  return {scale_image(pixels, preprocessing, "a rendered line"), label};
}

}  // namespace crnn::data
