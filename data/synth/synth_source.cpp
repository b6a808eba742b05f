#include "data/synth/synth_source.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>
#include <spdlog/spdlog.h>

#include "data/synth/render.h"
#include "data/text/bidi.h"

namespace crnn {
namespace {

constexpr double kMaxMargin = 0.2;  // In ems, on each side.

/// Puts ink on paper, with uneven margins, tones and sharpness.
cv::Mat print(const cv::Mat& ink, int em, Random& random) {
  const auto margin = [&] { return 1 + cvRound(random.uniform(0, kMaxMargin) * em); };
  const int top = margin();
  const int bottom = margin();
  const int left = margin();
  const int right = margin();
  cv::Mat page;
  cv::copyMakeBorder(ink, page, top, bottom, left, right, cv::BORDER_CONSTANT, 0);
  if (random.chance(0.5)) cv::GaussianBlur(page, page, {}, random.uniform(0.3, 1.0));
  const double paper = random.uniform(200, 255);
  const double black = random.uniform(0, 60);
  page.convertTo(page, CV_8U, (black - paper) / 255, paper);
  return page;
}

}  // namespace

SynthSource::SynthSource(SynthSettings settings, Corpus corpus, const TextSettings& text,
                         int height, std::uint64_t seed)
    : settings_(std::move(settings)),
      corpus_(std::move(corpus)),
      text_(text),
      height_(height),
      seed_(seed),
      fonts_(find_fonts(settings_.fonts, corpus_.alphabet())) {
  corpus_.keep_words(
      [&](TextView word) {
        return std::ranges::any_of(fonts_, [&](const Font& font) { return font.covers(word); });
      },
      "is in none of the fonts", "add a font that has it to synth.fonts");
  spdlog::info("rendering lines from {} words in {} fonts", corpus_.words().size(), fonts_.size());
}

SynthSource::Plan SynthSource::plan(std::uint64_t index) const {
  Random random{seed_, fingerprint("text"), index};
  const std::vector<Text>& words = corpus_.words();
  std::size_t position = random.below(words.size());
  std::vector<const Font*> candidates;
  for (const Font& font : fonts_) {
    if (font.covers(words[position])) candidates.push_back(&font);
  }
  Plan plan{{}, random.pick(candidates)};

  const int count =
      settings_.min_words + random.below(settings_.max_words - settings_.min_words + 1);
  for (int i = 0; i < count; ++i) {
    Text word = words[position];
    if (random.chance(settings_.invented)) {
      const Text invented = corpus_.invent(word, random);
      // An invented letter could compose with the mark after it into one outside the charset.
      if (plan.font->covers(invented) && normalize(invented, text_.normalize) == invented) {
        word = invented;
      }
    }
    if (i > 0) word.insert(0, 1, U' ');
    if (!plan.font->covers(word)) break;
    plan.label += word;
    // Mostly running text, with jumps so that a short text gives many lines.
    position = random.chance(0.5) ? (position + 1) % words.size() : random.below(words.size());
  }
  return plan;
}

SynthSource::Rendered SynthSource::render(std::uint64_t index) const {
  const auto [label, font] = plan(index);
  Random random{seed_, fingerprint("look"), index};
  const int em = cvRound(random.uniform(32, 48) * std::max(1.0, height_ / 48.0));
  const cv::Mat ink = render_ink(label, *font, em, runs_right_to_left(label, text_.direction));
  return {print(ink, em, random), label};
}

int SynthSource::expected_width(std::uint64_t index) const {
  const auto [label, font] = plan(index);
  double ems = kMaxMargin;
  for (const char32_t c : label) ems += font->advances.at(c);
  return cvRound(ems / (1 + kMaxMargin) * height_);
}

Line SynthSource::line(std::uint64_t index, const Preprocessing& preprocessing) const {
  auto [image, label] = render(index);
  if (preprocessing.channels == 3) cv::cvtColor(image, image, cv::COLOR_GRAY2RGB);
  return {scale_image(image, preprocessing, "a rendered line"), label};
}

}  // namespace crnn
