#include "model/train/tasks/recognition/model_choice.h"

#include <fmt/format.h>

#include "data/system/input_error.h"
#include "data/text/scripts.h"
#include "model/builtin/base_model.h"
#include "model/io/safetensors.h"

namespace crnn::model {
namespace {

ModelSpec preset_spec(Preset preset) {
  ModelSpec spec;
  const int size = preset == Preset::small ? 128 : preset == Preset::easyocr_g2 ? 256 : 512;
  spec.architecture = {family_named(preset == Preset::easyocr_g1 ? "resnet" : "vgg"), 1, size,
                       size};
  spec.preprocessing.height = preset == Preset::small ? 32 : 64;
  return spec;
}

Architecture overridden(Architecture architecture, const ModelOptions& model) {
  architecture.family = model.backbone.value_or(architecture.family);
  architecture.channels = model.channels.value_or(architecture.channels);
  architecture.hidden = model.hidden.value_or(architecture.hidden);
  if (model.color) architecture.input_channels = *model.color ? 3 : 1;
  return architecture;
}

bool changes_shape(const ModelOptions& model, const Architecture& base) {
  Architecture asked =
      overridden(model.preset ? preset_spec(*model.preset).architecture : base, model);
  asked.classes = base.classes;
  return asked != base;
}

void check_spec(const ModelSpec& spec) {
  const Family& family = family_of(spec.architecture);
  if (spec.architecture.channels < family.min_channels) {
    throw InputError(fmt::format("model.channels is too small for a {}", family.name),
                     fmt::format("it must be at least {}", family.min_channels));
  }
  const Extent smallest = smallest_image(network_of(spec.architecture));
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

TrainingOptions with_start_chosen(TrainingOptions options,
                                  const std::optional<std::string>& saved_start) {
  std::string& from = options.init.from;
  if (from == "auto" && saved_start) {
    from = *saved_start;
  } else if (from == "auto") {
    from = kBaseModelName;
    if (changes_shape(options.model, parse_model(base_model_bytes(), from).spec.architecture))
      from.clear();
  } else if (from == "none") {
    from.clear();
  }
  return options;
}

bool starts_from_built_in_base(const TrainingOptions& options) {
  return options.init.from == kBaseModelName;
}

ModelSpec choose_spec(const TrainingOptions& options, const ModelSpec* base, const Log& log) {
  const ModelOptions& model = options.model;
  const ModelSpec preset = preset_spec(model.preset.value_or(Preset::small));
  ModelSpec spec = base != nullptr ? *base : preset;
  if (base == nullptr) {
    spec.architecture = overridden(spec.architecture, model);
    // Line normalisation is on by default, unless the config specifies other preprocessing.
    spec.preprocessing.normalize = !model.resize && !model.padding && !model.contrast;
  } else if (changes_shape(model, base->architecture)) {
    log.warn("the config asks for another network than the base's; the base's is used");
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
    log.warn("the height is {}, but the base's is {}, so it has more to relearn", image.height,
             base->preprocessing.height);
  }
  data::TextSettings& text = spec.text;
  text = {options.text.normalize.value_or(text.normalize),
          options.text.direction.value_or(text.direction),
          options.text.lowercase.value_or(text.lowercase),
          options.text.one_script.value_or(base == nullptr || text.one_script)};
  check_spec(spec);
  return spec;
}

HeadMode head_mode(const TrainingOptions& options) {
  // The built-in base has three scripts. Keeping those that the labels never use would only add
  // ways to misread.
  return options.init.head.value_or(options.text.charset                 ? HeadMode::config
                                    : starts_from_built_in_base(options) ? HeadMode::scripts
                                                                         : HeadMode::merge);
}

data::Charset choose_charset(const TrainingOptions& options, const data::Charset* base,
                             const Text& used) {
  const Text wanted = options.text.charset.value_or(used);
  const HeadMode mode = base == nullptr ? HeadMode::config : head_mode(options);
  const Text kept = mode == HeadMode::merge     ? base->characters()
                    : mode == HeadMode::scripts ? data::in_scripts_of(used, base->characters())
                                                : Text();
  return data::Charset(kept.empty() ? wanted : data::merge_characters(kept, wanted));
}

}  // namespace crnn::model
