#include "app/train/plan/model_choice.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/train/plan/default_base.h"
#include "data/base/input_error.h"

namespace crnn::app {
namespace {

model::ModelSpec preset_spec(Preset preset) {
  model::ModelSpec spec;
  const int size = preset == Preset::small ? 128 : preset == Preset::easyocr_g2 ? 256 : 512;
  spec.architecture = {model::family_named(preset == Preset::easyocr_g1 ? "resnet" : "vgg"), 1,
                       size, size};
  spec.preprocessing.height = preset == Preset::small ? 32 : 64;
  return spec;
}

model::Architecture overridden(model::Architecture architecture, const ModelConfig& model) {
  architecture.family = model.backbone.value_or(architecture.family);
  architecture.channels = model.channels.value_or(architecture.channels);
  architecture.hidden = model.hidden.value_or(architecture.hidden);
  if (model.color) architecture.input_channels = *model.color ? 3 : 1;
  return architecture;
}

void check_spec(const model::ModelSpec& spec) {
  const model::Family& family = model::family_of(spec.architecture);
  if (spec.architecture.channels < family.min_channels) {
    throw InputError(fmt::format("model.channels is too small for a {}", family.name),
                     fmt::format("it must be at least {}", family.min_channels));
  }
  const model::Extent smallest = model::smallest_image(model::network_of(spec.architecture));
  const data::Preprocessing& image = spec.preprocessing;
  if (image.height < smallest.height) {
    throw InputError(
        fmt::format("model.height is {}, too low for the network's pooling", image.height),
        fmt::format("it must be at least {}", smallest.height));
  }
  if ((image.has_fixed_width() || image.max_width > 0) && image.max_width < data::kMinWidth) {
    throw InputError(fmt::format("model.max_width is {}, with model.padding {}", image.max_width,
                                 data::name_of(image.padding)),
                     "set it to the width that lines should have");
  }
}

}  // namespace

model::ModelSpec choose_spec(const Config& config, const model::ModelSpec* base) {
  const ModelConfig& model = config.model;
  const model::ModelSpec preset = preset_spec(model.preset.value_or(Preset::small));
  model::ModelSpec spec = base != nullptr ? *base : preset;
  if (base == nullptr) {
    spec.architecture = overridden(spec.architecture, model);
    // A config that spells out other preprocessing means that and no more.
    spec.preprocessing.normalize = !model.resize && !model.padding && !model.contrast;
  } else {
    model::Architecture asked =
        overridden(model.preset ? preset.architecture : base->architecture, model);
    asked.classes = base->architecture.classes;
    if (asked != base->architecture) {
      spdlog::warn("the config asks for another network than the base's; the base's is used");
    }
  }

  data::Preprocessing& image = spec.preprocessing;
  image = {model.height.value_or(image.height),
           spec.architecture.input_channels,
           model.resize.value_or(image.filter),
           model.max_width.value_or(image.max_width),
           model.padding.value_or(image.padding),
           model.contrast.value_or(image.contrast),
           model.normalize.value_or(image.normalize),
           model.normalization_version.value_or(image.normalization_version)};
  if (!image.normalize) image.normalization_version = data::kNormalizationVersion;
  if (base != nullptr && image.height != base->preprocessing.height) {
    spdlog::warn("the height is {}, but the base's is {}, so it has more to relearn", image.height,
                 base->preprocessing.height);
  }
  data::TextSettings& text = spec.text;
  text = {config.text.normalize.value_or(text.normalize),
          config.text.direction.value_or(text.direction),
          config.text.lowercase.value_or(text.lowercase),
          config.text.one_script.value_or(base == nullptr || text.one_script)};
  check_spec(spec);
  return spec;
}

HeadMode head_mode(const Config& config) {
  // The built-in base has hundreds of characters, which could only be misread in these lines.
  const bool own_charset = config.text.charset || starts_from_built_in_base(config);
  return config.init.head.value_or(own_charset ? HeadMode::config : HeadMode::merge);
}

data::Charset choose_charset(const Config& config, const data::Charset* base, const Text& used) {
  const Text wanted = config.text.charset.value_or(used);
  const bool merge = base != nullptr && head_mode(config) == HeadMode::merge;
  return data::Charset(merge ? data::merge_characters(base->characters(), wanted) : wanted);
}

}  // namespace crnn::app
