#include "app/train/starting_weights.h"

#include <algorithm>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/train/model_choice.h"
#include "app/train/new_characters.h"
#include "model/head.h"
#include "model/initialize.h"
#include "model/network/scaffold.h"

namespace crnn {
namespace {

/// How many frames each class takes, at one for each character.
std::vector<double> count_classes(std::span<const Draw> survey, const ModelSpec& spec) {
  std::vector<double> counts(spec.charset.classes());
  for (const Draw& draw : survey) {
    const auto [image, label] = draw.source->line(draw.index, spec.preprocessing);
    const Extent size{spec.preprocessing.height, image.width};
    const int frames = feature_extent(spec.architecture, size).width;
    counts[Charset::kBlank] += std::max<double>(0, frames - std::ssize(label));
    for (const char32_t c : label) ++counts[spec.charset.class_of(c).value_or(Charset::kBlank)];
  }
  return counts;
}

std::string listed(const Text& characters) {
  constexpr std::size_t kShown = 200;
  if (characters.empty()) return "0";
  return fmt::format("{} ({}{})", characters.size(), to_utf8(characters.substr(0, kShown)),
                     characters.size() > kShown ? "..." : "");
}

/// Whether the base's head can be used, which it cannot without a charset.
bool settle_base_charset(OpenedModel& base, const Config& config, const Charset& charset) {
  if (base.charset_known) return true;
  const int classes = base.model.spec.architecture.classes;
  const char* remedy =
      "set init.charset to the base's: a built-in's name such as cyrillic_g2, its opt.txt, its "
      "model YAML, or a file of its characters";
  if (classes != charset.classes()) {
    spdlog::warn(
        "{} has {} classes and an unknown charset, so a new head is started\n  to keep its "
        "head, {}",
        config.init.from, classes, remedy);
    return false;
  }
  spdlog::warn(
      "the charset of {} is unknown; it has {} classes like this run's, so it is assumed to "
      "be the same, in the same order\n  if the step-0 score is poor, {}",
      config.init.from, classes, remedy);
  base.model.spec.charset = charset;
  return true;
}

}  // namespace

Weights starting_weights(const Config& config, const ModelSpec& spec,
                         std::optional<OpenedModel> base, std::span<const Draw> survey,
                         const Compute& compute) {
  const auto fresh = [&] {
    return initial_weights(spec.architecture, count_classes(survey, spec), config.seed);
  };
  if (!base) {
    Weights weights = fresh();
    if (config.train.extra_norms) add_scaffold_norms(weights, spec.architecture);
    if (config.train.aux_weight > 0 && spec.architecture.hidden > 0) {
      add_auxiliary_head(weights, spec.architecture);
    }
    return weights;
  }

  Model& model = base->model;
  if (head_mode(config) != HeadMode::reset && settle_base_charset(*base, config, spec.charset)) {
    const int before = model.spec.architecture.classes;
    const HeadChange change = resize_head(model, spec.charset);
    spdlog::info("head: {} classes to {}: kept the blank and {} characters, added {}, dropped {}",
                 before, spec.charset.classes(), change.kept.size(), listed(change.added),
                 listed(change.dropped));
    model.spec = spec;
    if (!change.added.empty()) place_new_characters(model, change.added, survey, compute);
  } else {
    const Weights weights = fresh();
    for (const char* name : {"Prediction.weight", "Prediction.bias"}) {
      model.weights[name] = weights.at(name);
    }
    spdlog::info("head: reset, with {} classes", spec.charset.classes());
  }
  return std::move(model.weights);
}

}  // namespace crnn
