#include "app/config/load.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "app/config/easyocr_config.h"
#include "app/config/native.h"
#include "data/system/input_error.h"
#include "data/system/installation.h"
#include "data/text/text_file.h"

namespace crnn::app {
namespace {

/// The example configs can be named as in the checkout from any folder that has no file of that
/// name.
std::string find_config(const std::string& name, const Log& log) {
  const std::filesystem::path example = data::installation_folder() / "share/crnn" / name;
  std::error_code error;
  if (!name.starts_with("configs/") || std::filesystem::exists(name, error) ||
      !std::filesystem::exists(example, error))
    return name;
  log.info("using the example {}", example.string());
  return example;
}

Config read_config_file(const std::string& file, const std::optional<std::string>& encoding,
                        const model::Host& host) {
  if (std::error_code error; std::filesystem::is_directory(file, error)) {
    throw InputError(file + ": a folder is not a config", "for data, write data.train=" + file);
  }
  const std::string text = data::read_text_file(file);
  if (model::is_easyocr_config(text))
    return config_from_easyocr(model::parse_easyocr_options(text, file, host).back(), file, host);
  Config config;
  apply_yaml(config, text, file, encoding, host.log);
  return config;
}

/// Some settings only make sense together, so overriding one on the command line resets the related
/// ones from the file.
void reset_related_settings(Config& config, const std::string& key, const std::string& value,
                            const Log& log) {
  if (key == "train.epochs" || key == "train.steps" || key == "train.minutes") {
    config.train.budget = {};
  }
  if (key == "train.optimizer" && value != data::name_of(config.train.optimizer.kind)) {
    if (config.train.optimizer.lr) log.info("the file's rate is not used with {}={}", key, value);
    const model::LoopOptions defaults;
    config.train.optimizer = defaults.optimizer;
    config.train.warmup_steps = defaults.warmup_steps;
    config.train.decay = defaults.decay;
  }
}

/// Adds the `synth` section as a training source if there is no other, or if the command line sets
/// synth.text. Otherwise the section may be meant only for `crnn synth`.
void add_rendered_source(Config& config, const ConfigArguments& arguments) {
  const auto is_text = [](const auto& setting) { return setting.first == "synth.text"; };
  const auto is_added = [&](const data::SourceOptions& source) {
    return source.synth && source.synth->text == config.synth.text;
  };
  std::vector<data::SourceOptions>& sources = config.data.train;
  const bool asked = sources.empty() || std::ranges::any_of(arguments.overrides, is_text);
  if (asked && !config.synth.text.empty() && std::ranges::none_of(sources, is_added)) {
    sources.emplace_back().synth = config.synth;
  }
}

void check_synth(const data::SynthSettings& synth) {
  if (synth.min_words <= synth.max_words) return;
  throw InputError(fmt::format("synth.min_words is {}, above synth.max_words, {}", synth.min_words,
                               synth.max_words));
}

}  // namespace

ConfigArguments split_config_arguments(std::span<const std::string> arguments) {
  ConfigArguments split;
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.find('=');
    std::error_code error;
    if (&argument == arguments.data() &&
        (equals == std::string::npos || std::filesystem::exists(argument, error))) {
      split.file = argument;
    } else if (equals == std::string::npos) {
      throw InputError(fmt::format("'{}' is not KEY=VALUE", argument),
                       "the config file comes first, and a value with spaces needs quotes");
    } else {
      split.overrides.emplace_back(argument.substr(0, equals), argument.substr(equals + 1));
    }
  }
  return split;
}

Config load_config(const ConfigArguments& arguments, const model::Host& host) {
  // The encoding is found first, because a charset file may be read before that override is
  // applied.
  std::optional<std::string> encoding;
  for (const auto& [key, value] : arguments.overrides) {
    if (key == "data.encoding") encoding = value;
  }
  Config config = arguments.file.empty()
                      ? Config()
                      : read_config_file(find_config(arguments.file, host.log), encoding, host);
  config.data.encoding = encoding.value_or(config.data.encoding);
  for (const auto& [key, value] : arguments.overrides)
    reset_related_settings(config, key, value, host.log);
  for (const auto& [key, value] : arguments.overrides) {
    apply_setting(config, key, value, "command line");
  }

  add_rendered_source(config, arguments);

  data::check_encoding(config.data.encoding);
  if (std::ranges::any_of(config.data.unlabelled,
                          [](auto& source) { return source.path.empty(); })) {
    throw InputError("data.unlabelled has a synth source", "rendered lines belong in data.train");
  }
  check_synth(config.synth);
  for (const auto* sources : {&config.data.train, &config.data.val}) {
    for (const data::SourceOptions& source : *sources)
      check_synth(source.synth.value_or(data::SynthSettings()));
  }
  return config;
}

}  // namespace crnn::app
