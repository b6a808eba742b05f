#include "app/train/model_choice.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "data/io/input_error.h"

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

HeadMode head_mode(const Config& config) {
  return config.init.head.value_or(config.text.charset ? HeadMode::config : HeadMode::merge);
}

Charset choose_charset(const Config& config, const Charset* base, const Text& used) {
  const Text wanted = config.text.charset.value_or(used);
  const bool merge = base != nullptr && head_mode(config) == HeadMode::merge;
  return Charset(merge ? merge_characters(base->characters(), wanted) : wanted);
}

}  // namespace crnn
