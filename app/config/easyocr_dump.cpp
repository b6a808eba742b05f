#include "app/config/easyocr_dump.h"

#include <algorithm>

#include <fmt/format.h>

#include "app/config/easyocr_config.h"
#include "app/config/native.h"
#include "model/families/easyocr_stages.h"

namespace crnn::app {
namespace {

std::string in_easyocr_keys(const Config& config, const model::ModelSpec& spec,
                            const std::string& name) {
  std::string text;
  const auto put = [&]<typename T>(std::string_view key, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      text += fmt::format("{}: {}\n", key, value ? "True" : "False");
    } else {
      std::string line = data::printable(fmt::format("{}: {}", key, value));
      std::ranges::replace(line, '\n', '?');
      text += line + '\n';
    }
  };
  const auto list = [&](const auto& item_of) {
    std::string items;
    for (const data::SourceOptions& source : config.data.train) {
      std::string item = fmt::format("{}", item_of(source));
      std::ranges::replace_if(item, [](char c) { return c == '\'' || c == '#'; }, '?');
      items += fmt::format("{}'{}'", items.empty() ? "" : ", ", item);
    }
    return "[" + items + "]";
  };
  const auto frozen = [&](model::Part part) {
    return std::ranges::count(config.init.freeze, part) > 0;
  };
  const auto& [network, charset, settings, image] = spec;
  const model::OptimizerOptions& optimizer = config.train.optimizer;

  put("experiment_name", name);
  put("train_data", config.data.train.front().path);
  put("valid_data", config.data.val.empty() ? "" : config.data.val.front().path);
  put("select_data",
      list([](auto& source) { return source.select.empty() ? "/" : source.select; }));
  put("batch_ratio", list([](auto& source) { return source.weight.value_or(1); }));
  put("total_data_usage_ratio", config.data.train.front().fraction);
  put("batch_max_length", config.data.max_label_length);
  put("manualSeed", config.seed);
  put("batch_size", config.train.batch_size.value());
  if (config.train.budget.steps) put("num_iter", *config.train.budget.steps);
  if (config.train.val_every) put("valInterval", *config.train.val_every);
  put("saved_model", config.init.from);
  put("optim", data::name_of(optimizer.kind));
  put("lr", optimizer.lr.value());
  put("beta1", optimizer.beta1);
  put("rho", optimizer.rho);
  put("eps", optimizer.eps);
  put("grad_clip", optimizer.clip);
  put("imgH", image.height);
  if (image.max_width > 0) put("imgW", image.max_width);
  put("rgb", image.channels == 3);
  put("contrast_adjust", image.contrast);
  put("sensitive", !settings.lowercase);
  put("PAD", image.padding != data::Padding::stretch);
  put("Transformation", "None");
  put(model::kEasyOcrFeatures, model::family_of(network).easyocr_name);
  put(model::kEasyOcrSequence, network.hidden > 0 ? "BiLSTM" : "None");
  put(model::kEasyOcrHead, "CTC");
  put("input_channel", network.input_channels);
  put("output_channel", network.channels);
  put("hidden_size", network.hidden);
  put("freeze_FeatureFxtraction", frozen(model::Part::features));
  put("freeze_" + std::string(model::kEasyOcrSequence), frozen(model::Part::sequence));
  put("character", data::to_utf8(charset.characters()));
  put("num_class", charset.classes());
  return text;
}

Config with_model_keys(Config config, const model::ModelSpec& spec) {
  const auto& [network, charset, text, image] = spec;
  config.text = {charset.characters(), text.normalize, text.direction, text.lowercase,
                 text.one_script};
  config.model = {{},
                  network.family,
                  image.height,
                  network.channels,
                  network.hidden,
                  image.channels == 3,
                  image.filter,
                  image.max_width,
                  image.padding,
                  image.contrast,
                  image.normalize,
                  image.normalize ? std::optional(image.normalization_version) : std::nullopt};
  return config;
}

}  // namespace

std::string easyocr_dump(Config config, const model::ModelSpec& spec, const std::string& name) {
  config = with_model_keys(std::move(config), spec);
  std::string text = "------------ Options -------------\n" + in_easyocr_keys(config, spec, name);
  const Config read_back =
      config_from_easyocr(model::parse_easyocr_options(text, "opt.txt", {}).back(), "opt.txt");
  for (const ConfigChange& change : find_changes(read_back, config)) {
    text += fmt::format("{}{}: {}\n", model::kNativePrefix, change.key, change.after);
  }
  return text + "---------------------------------------\n";
}

}  // namespace crnn::app
