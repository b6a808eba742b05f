#include "model/evaluate/suspects.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "ctc/decode/probability.h"
#include "data/augment/augment.h"
#include "data/system/input_error.h"
#include "data/system/prefetcher.h"
#include "data/text/bidi.h"
#include "data/text/edits.h"
#include "model/kernels/activations.h"

namespace crnn::model {
namespace {

constexpr int kDistortedCopies = 3;
constexpr double kDistortion = 1.5;

struct Views {
  std::vector<data::ScaledImage> images;  ///< The original, and then its distorted copies.
  std::string error = {};
};

Views views_of(const data::Sample& line, const data::Preprocessing& preprocessing) {
  Views views;
  try {
    views.images = {
        data::scale_image(line.pixels(preprocessing.channels), preprocessing, line.image())};
  } catch (const InputError& error) {
    return {{}, error.what()};
  }
  const auto distorted = data::augmentation_for(preprocessing);
  for (int copy = 0; copy < kDistortedCopies && !data::trim(line.label).empty(); ++copy) {
    data::ScaledImage image = views.images.front();
    data::Random random{static_cast<std::uint64_t>(copy), static_cast<std::uint64_t>(image.width)};
    image.pixels = distorted(image.pixels, image.pixels.width, kDistortion, random);
    views.images.push_back(std::move(image));
  }
  return views;
}

/// Encodes a text as classes, leaving out characters that are not in the charset.
std::vector<int> classes_of(const Text& text, const ModelSpec& spec) {
  Text displayed = data::to_display_order(text, spec.text.direction);
  std::erase_if(displayed, [&](char32_t c) { return !spec.charset.contains(c); });
  return spec.charset.encode(displayed);
}

/// The mean CTC loss of a text over a line's views. Their logits must already have been converted
/// to log probabilities.
double loss_of(const Text& text, std::span<const Reading> views, const ModelSpec& spec) {
  constexpr double kLeastProbability = 1e-60;
  const std::vector<int> classes = classes_of(text, spec);
  double sum = 0;
  for (const Reading& view : views) {
    const ctc::Frames frames{view.logits.values, spec.charset.classes()};
    sum -= std::log(std::max(ctc::probability(frames, classes), kLeastProbability));
  }
  return sum / static_cast<double>(views.size());
}

/// Compares the label with each rival text by the mean loss over all views. Taking the best rival
/// of each view separately would count every distortion's own errors against a correct label on a
/// poor image.
double suspicion_of(const Text& label, std::span<Reading> views, const ModelSpec& spec) {
  const std::size_t classes = spec.charset.classes();
  std::set<Text> rivals;
  for (Reading& view : views) {
    for (std::size_t first = 0; first < view.logits.values.size(); first += classes) {
      kernels::log_softmax(std::span(view.logits.values).subspan(first, classes));
    }
    for (const Alternative& other : view.alternatives) rivals.insert(other.text);
  }
  const double own = loss_of(label, views, spec);
  constexpr double kNoRival = -100;
  double suspicion = kNoRival;
  for (const Text& rival : rivals) {
    if (data::trim(rival) == label) continue;
    suspicion = std::max(suspicion, own - loss_of(rival, views, spec));
  }
  return suspicion;
}

/// The network's characters are in display order and not normalised, so each character of the text
/// takes the confidence of the one that it is aligned with.
std::vector<float> confidence_along(const Reading& reading, data::Direction direction) {
  std::vector<ReadCharacter> read = reading.characters;
  if (data::runs_right_to_left(reading.text, direction)) std::ranges::reverse(read);
  Text characters;
  for (const ReadCharacter& each : read) characters += each.character;
  std::vector<bool> only_read(read.size());
  std::vector<bool> only_in_text(reading.text.size());
  for (const auto& [in_read, in_text] : data::find_edits(characters, reading.text)) {
    if (!in_text) only_read[*in_read] = true;
    if (!in_read) only_in_text[*in_text] = true;
  }
  std::vector<float> confidence(reading.text.size(), 1);
  for (std::size_t from = 0, to = 0; from < read.size() && to < confidence.size();) {
    confidence[to] = std::min(confidence[to], read[from].confidence);
    const bool holds_text = only_read[from] && !only_in_text[to];
    if (!only_in_text[to]) ++from;
    if (!holds_text) ++to;
  }
  return confidence;
}

}  // namespace

std::vector<Assessment> assess_lines(const Reader& reader,
                                     std::span<const data::Sample* const> lines, int threads) {
  const ModelSpec& spec = reader.spec();
  const std::vector<Views> views = data::parallel_map(lines.size(), threads, [&](std::size_t i) {
    return views_of(*lines[i], spec.preprocessing);
  });
  std::vector<data::ScaledImage> images;
  for (const Views& own : views) std::ranges::copy(own.images, std::back_inserter(images));
  // Two hypotheses are needed, because the best one may be the label itself.
  std::vector<Reading> readings = reader.read(
      images, {.blocked_classes = {}, .beam = {{.width = 4}}, .prior = {.memory = 0}, .n_best = 2});

  std::vector<Assessment> assessments;
  std::span<Reading> rest = readings;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::span<Reading> own = rest.first(views[i].images.size());
    rest = rest.subspan(own.size());
    if (own.empty()) {
      assessments.push_back({.text = {}, .error = views[i].error});
      continue;
    }
    Assessment& assessment = assessments.emplace_back(
        own.front().text, confidence_along(own.front(), spec.text.direction));
    const Text label =
        data::canonical_label(lines[i]->typed ? *lines[i]->typed : lines[i]->label, spec.text);
    if (!label.empty()) assessment.suspicion = suspicion_of(label, own, spec);
  }
  return assessments;
}

std::vector<Suspect> rank_suspects(const Reader& reader, std::span<const data::Sample* const> lines,
                                   int threads, const Log& log, const data::OnProgress& progress) {
  constexpr std::size_t kLinesAtOnce = 64;  // The logits of this many lines are in memory at once.

  std::vector<Suspect> suspects;

  for (std::size_t first = 0; first < lines.size(); first += kLinesAtOnce) {
    const auto part = lines.subspan(first, std::min(kLinesAtOnce, lines.size() - first));
    std::vector<Assessment> assessments = assess_lines(reader, part, threads);
    for (std::size_t i = 0; i < part.size(); ++i) {
      if (assessments[i].error.empty()) {
        suspects.push_back({part[i], std::move(assessments[i])});
      } else {
        log.warn("{}", assessments[i].error);
      }
    }
    progress(first + part.size(), lines.size());
  }
  std::ranges::stable_sort(suspects, std::greater(),
                           [](const Suspect& suspect) { return suspect.assessment.suspicion; });
  return suspects;
}

}  // namespace crnn::model
