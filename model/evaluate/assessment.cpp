#include "model/evaluate/assessment.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "ctc/decode/probability.h"
#include "ctc/decode/single_edits.h"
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

double loss_at(double probability) {
  return -std::log(std::max(probability, 1e-60));
}

void to_log_probabilities(std::span<Reading> views, std::size_t classes) {
  for (Reading& view : views) {
    for (std::size_t first = 0; first < view.logits.values.size(); first += classes)
      kernels::log_softmax(std::span(view.logits.values).subspan(first, classes));
  }
}

/// The mean CTC loss of a text over a line's views.
double loss_of(const Text& text, std::span<const Reading> views, const ModelSpec& spec) {
  const std::vector<int> classes = classes_of(text, spec);
  double sum = 0;
  for (const Reading& view : views) {
    const ctc::Frames frames{view.logits.values, spec.charset.classes()};
    sum += loss_at(ctc::probability(frames, classes));
  }
  return sum / static_cast<double>(views.size());
}

/// Compares the label with each rival text by the mean loss over all views. Taking the best rival
/// of each view separately would count every distortion's own errors against a correct label on a
/// poor image.
Rival likeliest_rival(const Text& label, std::span<const Reading> views, const ModelSpec& spec) {
  std::set<Text> texts;
  for (const Reading& view : views) {
    for (const Alternative& other : view.alternatives) texts.emplace(data::trim(other.text));
  }
  texts.erase(label);
  const double own = loss_of(label, views, spec);
  constexpr double kNoRival = -100;
  Rival best{{}, kNoRival};
  for (const Text& text : texts) {
    if (const double gain = own - loss_of(text, views, spec); gain > best.gain) best = {text, gain};
  }
  return best;
}

/// The classes that have some chance in some frame.
std::vector<int> classes_seen_in(std::span<const Reading> views, int count) {
  const float least = std::log(1e-5F);
  std::set<int> seen;
  for (const Reading& view : views) {
    for (std::size_t i = 0; i < view.logits.values.size(); ++i) {
      if (view.logits.values[i] > least) seen.insert(static_cast<int>(i % count));
    }
  }
  seen.erase(data::Charset::kBlank);
  return {seen.begin(), seen.end()};
}

/// The label in display order, with its likeliest edits.
EditedLabel likeliest_edits(const Text& label, std::span<const Reading> views,
                            const ModelSpec& spec) {
  constexpr std::size_t kKept = 12;
  constexpr std::size_t kMostTableCells = 1'000'000;
  EditedLabel result{data::to_display_order(label, spec.text.direction), {}};
  const int count = spec.charset.classes();
  const std::vector<int> classes = classes_of(label, spec);
  if (classes.size() * views.front().logits.values.size() / count > kMostTableCells) return result;

  const auto edits = ctc::single_edits(classes, classes_seen_in(views, count));
  std::vector<double> gains(edits.size(), loss_of(label, views, spec));
  for (const Reading& view : views) {
    const auto after = ctc::probabilities_after(edits, {view.logits.values, count}, classes);
    for (std::size_t i = 0; i < edits.size(); ++i)
      gains[i] -= loss_at(after[i]) / static_cast<double>(views.size());
  }
  std::vector<std::size_t> positions;  // In the label, of each class and of the end.
  for (std::size_t i = 0; i <= result.label.size(); ++i) {
    if (i == result.label.size() || spec.charset.contains(result.label[i])) positions.push_back(i);
  }
  std::vector<std::size_t> order(edits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return gains[i]; });
  for (const std::size_t i : order) {
    if (result.edits.size() == kKept) break;
    const auto& [position, removes, added] = edits[i];
    const LabelEdit edit{positions[position], removes ? result.label[positions[position]] : 0,
                         added == 0 ? 0 : spec.charset.characters()[added - 1], gains[i]};
    // Labels are trimmed, so a space at either end makes no other text.
    if (data::trim(edit.applied_to(result.label)) != result.label) result.edits.push_back(edit);
  }
  return result;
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
                                     std::span<const data::Sample* const> lines, int threads,
                                     bool with_edits) {
  const ModelSpec& spec = reader.spec();
  const std::vector<Views> views = data::parallel_map(lines.size(), threads, [&](std::size_t i) {
    return views_of(*lines[i], spec.preprocessing);
  });
  std::vector<data::ScaledImage> images;
  std::vector<std::size_t> firsts;
  for (const Views& own : views) {
    firsts.push_back(images.size());
    std::ranges::copy(own.images, std::back_inserter(images));
  }
  // Two hypotheses are needed, because the best one may be the label itself.
  std::vector<Reading> readings = reader.read(
      images, {.blocked_classes = {}, .beam = {{.width = 4}}, .prior = {.memory = 0}, .n_best = 2});

  return data::parallel_map(lines.size(), threads, [&](std::size_t i) {
    const auto own = std::span(readings).subspan(firsts[i], views[i].images.size());
    if (own.empty()) return Assessment{.text = {}, .error = views[i].error};
    Assessment assessment{own.front().text, confidence_along(own.front(), spec.text.direction)};
    const Text label =
        data::canonical_label(lines[i]->typed ? *lines[i]->typed : lines[i]->label, spec.text);
    if (label.empty()) return assessment;
    to_log_probabilities(own, spec.charset.classes());
    assessment.rival = likeliest_rival(label, own, spec);
    if (with_edits) assessment.edited = likeliest_edits(label, own, spec);
    return assessment;
  });
}

}  // namespace crnn::model
