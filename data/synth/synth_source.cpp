#include "data/synth/synth_source.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <opencv2/imgproc.hpp>

#include "data/augment/damage.h"
#include "data/image/color.h"
#include "data/image/line/normalization_constants.h"
#include "data/image/opencv.h"
#include "data/synth/handwriting.h"
#include "data/synth/likeness.h"
#include "data/synth/line_style.h"
#include "data/system/input_error.h"
#include "data/system/prefetcher.h"
#include "data/text/bidi.h"

namespace crnn::data {
namespace {

const Corpus& drawable(Corpus& corpus, const FontSet& fonts, const Log& log) {
  corpus.keep_words([&](TextView word) { return fonts.can_draw(word); }, "is in none of the fonts",
                    "add a font that has it to synth.fonts", log);
  return corpus;
}

}  // namespace

SynthSource::SynthSource(SynthSettings settings, Corpus corpus, const TextSettings& text,
                         const Preprocessing& preprocessing, std::uint64_t seed, const Log& log)
    : settings_(std::move(settings)),
      corpus_(std::move(corpus)),
      text_(text),
      preprocessing_(preprocessing),
      seed_(seed),
      fonts_(settings_.fonts, corpus_.alphabet()),
      composer_(drawable(corpus_, fonts_, log), fonts_, settings_, text_) {
  if (settings_.max_words > 1 && corpus_.has_spaces() && !fonts_.can_draw(U" ")) {
    throw InputError("none of the fonts has a space", "add one that has, or set max_words: 1");
  }
  log.info("rendering lines from {} words in {} fonts", corpus_.words().size(), fonts_.size());
}

/// Makes sample lines from the corpus's words. They are the same for every font that covers them.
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

void SynthSource::favour_fonts_like(std::span<const Image> crops, int threads, const Log& log) {
  constexpr std::size_t kFavourites = 12;
  constexpr std::size_t kNamed = 5;
  if (crops.empty() || settings_.favour == 0 || fonts_.size() < 2) return;
  const Likeness likeness(crops);
  std::vector<std::pair<double, std::size_t>> ranked(fonts_.size());  // A score, and a font.
  for (std::size_t i = 0; i < ranked.size(); ++i) ranked[i].second = i;
  // One line in each font rules out most fonts, and a longer specimen ranks the rest.
  for (const auto& [lines, kept] : {std::pair(1, 3 * kFavourites), std::pair(5, kFavourites)}) {
    ranked = parallel_map(ranked.size(), threads, [&, count = lines](std::size_t i) {
      const std::size_t font = ranked[i].second;
      return std::pair(likeness.of(specimen(fonts_[font], count)), font);
    });
    std::erase_if(ranked, [](const auto& entry) { return !(entry.first > 0); });
    std::ranges::sort(ranked, std::greater());
    // A font that is installed twice scores the same twice, and would take another's place.
    const auto copies = std::ranges::unique(ranked, {}, &std::pair<double, std::size_t>::first);
    ranked.erase(copies.begin(), copies.end());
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
  log.info("the fonts most like the real lines are favoured: {}", fmt::join(names, ", "));
  fonts_.favour(std::move(order), settings_.favour);
}

SynthSource::Medium SynthSource::medium_of(std::uint64_t index) const {
  Random random{seed_, fingerprint("medium"), index};
  // Only an endless source gives bare paper, since label files and validation reject empty labels.
  if (!settings_.lines && random.chance(0.03 * settings_.everyday)) return Medium::bare_paper;
  if (random.chance(settings_.handwritten)) return Medium::hand;
  return random.chance(0.04 * settings_.damage) ? Medium::screen : Medium::print;
}

TypesetLine SynthSource::typeset(std::uint64_t index, std::uint64_t attempt) const {
  Random random{seed_, fingerprint("text"), index, attempt};
  TypesetLine line{composer_.compose(random), {}};
  line.fonts = fonts_.choose(line.text, random);
  line.right_to_left = runs_right_to_left(line.text, text_.direction);
  const Medium medium = medium_of(index);
  line.style = medium == Medium::hand
                   ? choose_hand_style(line, random)
                   : choose_print_style(line, std::min(settings_.damage, 1.0), random);
  if (medium == Medium::screen) line.style = {.hinted = true};
  return line;
}

SynthSource::Rendered SynthSource::render(std::uint64_t index) const {
  const WithoutIpp without_ipp;
  constexpr std::uint64_t kAttempts = 200;
  Random random{seed_, fingerprint("look"), index};
  const Medium medium = medium_of(index);
  const int em =
      medium == Medium::screen
          ? 9 + static_cast<int>(random.below(12))
          : cvRound(random.uniform(32, 48) * std::max(1.0, preprocessing_.height / 48.0));
  if (medium == Medium::bare_paper) return {scan_bare_paper(em, random), {}};
  for (std::uint64_t attempt = 0; attempt < kAttempts; ++attempt) {
    const TypesetLine line = typeset(index, attempt);
    const std::optional<cv::Mat> ink = render_ink(line, em);
    if (!ink) continue;
    const double damage = settings_.damage;
    if (medium == Medium::screen) return {show_on_screen(*ink, em, damage, random), line.text};
    if (medium == Medium::print)
      return {print_and_scan(*ink, em, damage, !is_alphabetic(line.text), random), line.text};
    const cv::Mat written = write_by_hand(*ink, em, line.style.retraced, random);
    return {scan_handwriting(written, em, damage, random), line.text};
  }
  throw InputError(fmt::format("{}: the fonts cannot shape lines such as '{}'", corpus_.name(),
                               to_utf8(typeset(index, 0).text)),
                   "remove marks that have no letter to stand on, or use other fonts");
}

// A batch is as wide as its widest line, so any error in this estimate adds padding.
int SynthSource::expected_width(std::uint64_t index) const {
  // Normalising gives the letters' bodies this fraction of the height, and adds its own margins.
  constexpr double kBodyFraction = 0.48;
  constexpr double kMargins = 0.75;
  // It widens a line until an alphabet's characters take about this many heights each.
  constexpr double kLeastPitch = 0.43;
  const int height = preprocessing_.height;
  if (medium_of(index) == Medium::bare_paper) return 6 * height;
  const TypesetLine line = typeset(index, 0);
  const auto [length, body, letters] = estimate_size(line);
  if (!preprocessing_.normalize) return cvRound(height * (length + kMaxMargin) / (1 + kMaxMargin));
  const double plain = kBodyFraction * length / body;
  const bool is_widened = preprocessing_.normalization_version >= 2 && is_alphabetic(line.text);
  const double wanted = is_widened ? kLeastPitch * letters : 0;
  const double widened = std::max(plain, std::min(wanted, normalization::kMaxStretch * plain));
  return cvRound(height * (widened + kMargins));
}

Line SynthSource::line(std::uint64_t index, const Preprocessing& preprocessing) const {
  return render(index).scaled(preprocessing);
}

Line SynthSource::Rendered::scaled(const Preprocessing& preprocessing) const {
  const Image pixels = with_channels(to_image(image), preprocessing.channels);
  return {scale_image(pixels, preprocessing, "a rendered line"), label};
}

}  // namespace crnn::data
