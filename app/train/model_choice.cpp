#include "app/train/model_choice.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "data/io/input_error.h"
#include "model/head.h"
#include "model/initialize.h"
#include "model/network/scaffold.h"

namespace crnn {
namespace {

ModelSpec preset_spec(Preset preset) {
  ModelSpec spec;
  const int size = preset == Preset::small ? 128 : preset == Preset::easyocr_g2 ? 256 : 512;
  spec.architecture = {preset == Preset::easyocr_g1 ? Backbone::resnet : Backbone::vgg, 1, size,
                       size};
  spec.preprocessing.height = preset == Preset::small ? 32 : 64;
  return spec;
}

Architecture overridden(Architecture architecture, const ModelConfig& model) {
  architecture.backbone = model.backbone.value_or(architecture.backbone);
  architecture.channels = model.channels.value_or(architecture.channels);
  architecture.hidden = model.hidden.value_or(architecture.hidden);
  if (model.color) architecture.input_channels = *model.color ? 3 : 1;
  return architecture;
}

void check_spec(const ModelSpec& spec) {
  if (spec.architecture.backbone == Backbone::resnet && spec.architecture.channels < 16) {
    throw InputError("model.channels is too small for a ResNet", "it must be at least 16");
  }
  const Extent smallest = smallest_image(spec.architecture);
  const Preprocessing& image = spec.preprocessing;
  if (image.height < smallest.height) {
    throw InputError(
        fmt::format("model.height is {}, too low for the network's pooling", image.height),
        fmt::format("it must be at least {}", smallest.height));
  }
  if ((image.has_fixed_width() || image.max_width > 0) && image.max_width < kMinWidth) {
    throw InputError(fmt::format("model.max_width is {}, with model.padding {}", image.max_width,
                                 name_of(image.padding)),
                     "set it to the width that lines should have");
  }
}

HeadMode head_mode(const Config& config) {
  return config.init.head.value_or(config.text.charset ? HeadMode::config : HeadMode::merge);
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

ModelSpec choose_spec(const Config& config, const ModelSpec* base) {
  const ModelConfig& model = config.model;
  const ModelSpec preset = preset_spec(model.preset.value_or(Preset::small));
  ModelSpec spec = base != nullptr ? *base : preset;
  if (base == nullptr) {
    spec.architecture = overridden(spec.architecture, model);
  } else {
    Architecture asked = overridden(model.preset ? preset.architecture : base->architecture, model);
    asked.classes = base->architecture.classes;
    if (asked != base->architecture) {
      spdlog::warn("the config asks for another network than the base's; the base's is used");
    }
  }

  Preprocessing& image = spec.preprocessing;
  image = {model.height.value_or(image.height),   spec.architecture.input_channels,
           model.resize.value_or(image.filter),   model.max_width.value_or(image.max_width),
           model.padding.value_or(image.padding), model.contrast.value_or(image.contrast)};
  if (base != nullptr && image.height != base->preprocessing.height) {
    spdlog::warn("the height is {}, but the base's is {}, so it has more to relearn", image.height,
                 base->preprocessing.height);
  }
  TextSettings& text = spec.text;
  text = {config.text.normalize.value_or(text.normalize),
          config.text.direction.value_or(text.direction),
          config.text.lowercase.value_or(text.lowercase)};
  check_spec(spec);
  return spec;
}

Charset choose_charset(const Config& config, const Charset* base, const Text& used) {
  const Text wanted = config.text.charset.value_or(used);
  const bool merge = base != nullptr && head_mode(config) == HeadMode::merge;
  return Charset(merge ? merge_characters(base->characters(), wanted) : wanted);
}

Weights starting_weights(const Config& config, const ModelSpec& spec, OpenedModel* base,
                         std::span<const double> class_counts, const PlaceCharacters& place) {
  const auto fresh = [&] { return initial_weights(spec.architecture, class_counts, config.seed); };
  if (base == nullptr) {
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
    if (!change.added.empty()) place(model, change.added);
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
