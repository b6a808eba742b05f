#include "model/train/tasks/recognition/starting_weights.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "data/text/edits.h"
#include "data/text/look_alikes.h"
#include "model/device/open_reader.h"
#include "model/distributed/gather.h"
#include "model/graph/initialize.h"
#include "model/graph/training_layers.h"
#include "model/head.h"
#include "model/train/tasks/recognition/model_choice.h"

namespace crnn::model {
namespace {

std::string listed(const Text& characters) {
  constexpr std::size_t kMaxListed = 200;
  if (characters.empty()) return "0";
  return fmt::format("{} ({}{})", characters.size(),
                     data::to_utf8(characters.substr(0, kMaxListed)),
                     characters.size() > kMaxListed ? "..." : "");
}

/// Returns whether the base's head can be kept, which needs its charset. If that is unknown but has
/// as many classes as `charset`, the two are assumed to be the same, with a warning.
bool resolve_base_charset(OpenedModel& base, const TrainingOptions& options,
                          const data::Charset& charset, const Log& log) {
  if (base.charset_known) return true;
  const int classes = base.model.spec.architecture.classes;
  const char* remedy =
      "set init.charset to the base's: a built-in's name such as cyrillic_g2, its opt.txt, its "
      "model YAML, or a file of its characters";
  if (classes != charset.classes()) {
    log.warn(
        "{} has {} classes and an unknown charset, so a new head is started\n  to keep its "
        "head, {}",
        options.init.from, classes, remedy);
    return false;
  }
  log.warn(
      "the charset of {} is unknown; it has {} classes like this run's, so it is assumed to "
      "be the same, in the same order\n  if the step-0 score is poor, {}",
      options.init.from, classes, remedy);
  base.model.spec.charset = charset;
  return true;
}

/// Initialises the head's row of each `added` character. The model reads some lines of `draws` that
/// contain it, and the row becomes the mean of the rows predicted in its place, with a lower bias.
/// The character is then not predicted yet, but is learnt in a few steps.
void place_new_characters(Model& model, TextView added, std::span<const data::Draw> draws,
                          const Compute& compute) {
  constexpr int kLinesForEachCharacter = 8;
  std::map<char32_t, int> wanted;
  for (const char32_t c : added) wanted[c] = kLinesForEachCharacter;
  std::vector<data::ScaledImage> images;
  std::vector<Text> labels;
  for (const data::Draw& draw : draws) {
    const data::Line line = draw.source->line(draw.index, model.spec.preprocessing);
    bool useful = false;
    for (auto& [c, lines] : wanted) useful |= line.label.find(c) != Text::npos && lines-- > 0;
    if (!useful) continue;
    images.push_back(line.image);
    labels.push_back(line.label);
  }

  const data::Charset& charset = model.spec.charset;
  const std::vector<Reading> readings = open_reader(model, compute).read(images);
  std::map<int, std::vector<int>> read_as;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    for (const auto& [in_label, in_reading] : data::find_edits(labels[i], readings[i].text)) {
      if (!in_label || !wanted.contains(labels[i][*in_label])) continue;
      const auto other =
          in_reading ? charset.class_of(readings[i].text[*in_reading]) : std::nullopt;
      read_as[*charset.class_of(labels[i][*in_label])].push_back(
          other.value_or(data::Charset::kBlank));
    }
  }
  // Machines may round differently, and all ranks must start from the same weights.
  read_as = gather(*compute.ranks, read_as).front();
  for (const auto& [row, others] : read_as) start_row_from(model, row, others);
}

/// Adds each character of `charset` that the model lacks but has a relative of: a homoglyph, the
/// same letter with fewer accents, or its other case. The new row starts from the relative's.
/// Returns the added characters.
Text add_as_relatives(Model& model, const data::Charset& charset) {
  const data::Charset known = model.spec.charset;
  std::map<char32_t, int> rows;
  Text added;
  for (const char32_t c : charset.characters()) {
    if (known.contains(c)) continue;
    if (const auto relative = data::nearest_relative(c, known.characters())) {
      rows[c] = *known.class_of(*relative);
      added += c;
    }
  }
  resize_head(model, data::Charset(data::merge_characters(known.characters(), added)));
  for (const auto& [c, row] : rows) {
    start_row_from(model, *model.spec.charset.class_of(c), {&row, 1});
  }
  return added;
}

}  // namespace

std::vector<double> count_classes(std::span<const data::Draw> sample, const ModelSpec& spec) {
  const Network network = network_of(spec.architecture);
  std::vector<double> counts(spec.charset.classes());
  for (const data::Draw& draw : sample) {
    const auto [image, label] = draw.source->line(draw.index, spec.preprocessing);
    const Extent size{spec.preprocessing.height, image.width};
    const int frames = feature_extent(network, size).width;
    counts[data::Charset::kBlank] += std::max<double>(0, frames - std::ssize(label));
    for (const char32_t c : label)
      ++counts[spec.charset.class_of(c).value_or(data::Charset::kBlank)];
  }
  return counts;
}

Weights starting_weights(const RecognitionPlan& plan, std::optional<OpenedModel> base,
                         const Log& log) {
  const TrainingOptions& options = plan.options;
  const ModelSpec& spec = plan.data.spec;
  const Network network = network_of(spec.architecture);
  const auto fresh = [&] {
    return initial_weights(network, count_classes(plan.sample, spec), options.seed);
  };
  if (!base) {
    Weights weights = fresh();
    if (options.train.extra_norms) add_training_norms(weights, network);
    if (options.train.aux_weight > 0 && !network.sequence.empty()) {
      add_auxiliary_head(weights, network);
    }
    return weights;
  }

  Model& model = base->model;
  if (head_mode(options) != HeadMode::reset &&
      resolve_base_charset(*base, options, spec.charset, log)) {
    const int before = model.spec.architecture.classes;
    const bool built_in = starts_from_built_in_base(options);
    const Text related = built_in ? add_as_relatives(model, spec.charset) : Text();
    const HeadChange change = resize_head(model, spec.charset);
    log.info("head: {} classes to {}: kept the blank and {} characters, added {}, dropped {}",
             before, spec.charset.classes(), change.kept.size() - related.size(),
             listed(related + change.added),
             built_in ? std::to_string(change.dropped.size()) : listed(change.dropped));
    model.spec = spec;
    if (!change.added.empty())
      place_new_characters(model, change.added, plan.sample, plan.loop.compute);
  } else {
    const Weights weights = fresh();
    for (const std::string& name : {network.head.weight(), network.head.bias()}) {
      model.weights[name] = weights.at(name);
    }
    log.info("head: reset, with {} classes", spec.charset.classes());
  }
  return std::move(model.weights);
}

}  // namespace crnn::model
