#include "app/config/easyocr_config.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "app/config/native.h"
#include "data/system/input_error.h"
#include "data/text/text_file.h"
#include "model/families/easyocr_stages.h"

namespace crnn::app {
namespace {

/// The keys that have a native equivalent. `stock` is the value in EasyOCR's stock config, which is
/// used if the key is absent.
constexpr struct {
  const char* easyocr;
  const char* native;
  const char* stock;
} kEquivalents[] = {
    {"manualSeed", "seed", "1111"},
    {"batch_size", "train.batch_size", "32"},
    {"num_iter", "train.steps", "300000"},
    {"valInterval", "train.val_every", "2000"},
    {"beta1", "train.beta1", "0.9"},
    {"rho", "train.rho", "0.95"},
    {"eps", "train.eps", "1e-8"},
    {"grad_clip", "train.clip", "5"},
    {"imgH", "model.height", "64"},
    {"imgW", "model.max_width", "600"},
    {"output_channel", "model.channels", "256"},
    {"hidden_size", "model.hidden", "256"},
    {"batch_max_length", "data.max_label_length", "34"},
    {"saved_model", "init.from", ""},
};

/// Removes each option as it is translated, so that the remaining ones can be reported as unknown.
class Translator {
 public:
  Translator(model::EasyOcrOptions options, std::string source, model::Host host)
      : options_(std::move(options)), source_(std::move(source)), host_(std::move(host)) {}

  Config translate() {
    read_charset();
    for (const auto& equivalent : kEquivalents)
      copy(equivalent.easyocr, equivalent.native, equivalent.stock);
    read_network();
    read_preprocessing();
    read_data();
    read_optimizer();
    read_fine_tuning();
    const std::string stem = std::filesystem::path(source_).stem().string();
    config_.output = "saved_models/" + take("experiment_name", take("exp_name", stem).value).value;
    config_.train.easyocr_files = true;
    config_.train.screen_labels = false;

    if (const auto decode = take("decode", "greedy"); decode.value != "greedy") {
      host_.log.warn("{}: decode is {}, but validation here is greedy", decode.place, decode.value);
    }
    // These keys are ignored. They only describe a TPS network, the machine, or a choice of CTC
    // library.
    for (const char* key : {"num_fiducial", "num_class", "num_gpu", "baiduCTC"}) take(key, "");
    for (const auto& [key, option] : options_) {
      if (key.starts_with(model::kNativePrefix)) {
        apply_yaml(config_, key.substr(model::kNativePrefix.size()) + ": " + option.value,
                   option.place, {}, host_.log);
        continue;
      }
      host_.log.warn("{}: {} is not a key of EasyOCR's trainer, and is ignored", option.place, key);
    }
    return config_;
  }

 private:
  model::EasyOcrOption take(const std::string& key, const std::string& fallback) {
    auto node = options_.extract(key);
    if (node && !node.mapped().value.empty()) return node.mapped();
    return {fallback, {fallback}, source_};
  }

  void copy(const char* key, const char* native, const char* fallback) {
    const model::EasyOcrOption option = take(key, fallback);
    apply_setting(config_, native, option.value, fmt::format("{}: {}", option.place, key));
  }

  bool flag(const std::string& key, bool fallback) {
    const model::EasyOcrOption option = take(key, fallback ? "true" : "false");
    const std::string value = data::ascii_lower(option.value);
    if (value == "true" || value == "yes" || value == "1") return true;
    if (value == "false" || value == "no" || value == "0") return false;
    throw InputError(fmt::format("{}: {} is '{}'", option.place, key, option.value),
                     "it must be True or False");
  }

  std::string stage(const std::string& key, const char* usual,
                    std::initializer_list<std::string_view> others = {}) {
    const model::EasyOcrOption option = take(key, usual);
    if (option.value == usual || std::ranges::count(others, option.value) > 0) return option.value;
    throw InputError(
        fmt::format("{}: {}: {} is not supported", option.place, key, option.value),
        fmt::format("set {}: {}; crnn trains the CTC networks that EasyOCR's own models use", key,
                    usual));
  }

  void read_charset() {
    const Text charset = model::configured_charset(options_, host_);
    for (const char* key : {"number", "symbol", "lang_char", "character"}) take(key, "");
    if (!charset.empty()) config_.text.charset = charset;
    config_.text.normalize =
        charset.empty() ? data::Normalization::none : data::normalization_for(charset);
    config_.text.direction = data::Direction::ltr;
    config_.text.lowercase = !flag("sensitive", true);
    config_.text.one_script = false;
  }

  void read_network() {
    stage("Transformation", "None");
    stage(model::kEasyOcrHead, "CTC");
    const std::string features = stage(model::kEasyOcrFeatures, "VGG", {"ResNet", "ResVGG"});
    config_.model.backbone = model::family_named(data::ascii_lower(features));
    if (stage(model::kEasyOcrSequence, "BiLSTM", {"None"}) == "None") config_.model.hidden = 0;
  }

  void read_preprocessing() {
    const bool three_channels = take("input_channel", "1").value == "3";
    config_.model.color = flag("rgb", false) || three_channels;
    config_.model.normalize = false;
    config_.model.resize = data::ResizeFilter::bicubic;
    const bool pad = flag("PAD", true);
    config_.model.padding = pad ? data::Padding::max_width : data::Padding::stretch;
    const model::EasyOcrOption contrast = take("contrast_adjust", "0");
    const std::string value = data::ascii_lower(contrast.value);
    apply_setting(config_, "model.contrast",
                  value == "false"  ? "0"
                  : value == "true" ? "1"
                                    : value,
                  contrast.place + ": contrast_adjust");
    if (!pad && config_.model.contrast > 0) {
      host_.log.info("{}: contrast_adjust is ignored without PAD, as in EasyOCR", contrast.place);
      config_.model.contrast = 0;
    }
    config_.data.augment = 0;
  }

  void read_data() {
    const std::string root = take("train_data", "").value;
    const model::EasyOcrOption selected = take("select_data", "/");
    const model::EasyOcrOption ratios = take("batch_ratio", "1");
    const model::EasyOcrOption usage = take("total_data_usage_ratio", "1");
    if (selected.items.size() != ratios.items.size()) {
      throw InputError(fmt::format("{}: select_data has {} names, but batch_ratio has {} shares",
                                   selected.place, selected.items.size(), ratios.items.size()),
                       "give one share for each name; hyphens separate them");
    }
    for (std::size_t i = 0; i < selected.items.size() && !root.empty(); ++i) {
      Config checked;
      apply_setting(
          checked, "data.train",
          fmt::format("{{path: x, weight: '{}', fraction: '{}'}}", ratios.items[i], usage.value),
          ratios.place + ": batch_ratio or total_data_usage_ratio");
      data::SourceOptions& source = config_.data.train.emplace_back(checked.data.train.at(0));
      source.path = root;
      source.select = selected.items[i];
    }
    if (const std::string val = take("valid_data", "").value; !val.empty()) {
      config_.data.val.emplace_back().path = val;
    }
    if (flag("data_filtering_off", false))
      config_.data.max_label_length = model::DataOptions().max_label_length;
    config_.data.max_rejected = 1;
    const model::EasyOcrOption workers = take("workers", "0");
    if (workers.value != "0") apply_setting(config_, "data.workers", workers.value, workers.place);
  }

  void read_optimizer() {
    const bool dtrb_adam = flag("adam", false);
    const model::EasyOcrOption optim = take("optim", "False");
    const bool easyocr_adam = optim.value == "adam";
    if (optim.value == "muon") {  // From an opt.txt of ours.
      copy("lr", "train.lr", "auto");
      return;
    }
    if (!easyocr_adam && std::ranges::count(data::names("false", "none", "adadelta"),
                                            data::ascii_lower(optim.value)) == 0) {
      host_.log.warn(
          "{}: optim is {}, and EasyOCR takes all but 'adam' for Adadelta, as we do; "
          "train.optimizer changes that",
          optim.place, optim.value);
    }
    model::OptimizerOptions& optimizer = config_.train.optimizer;
    optimizer.kind =
        dtrb_adam || easyocr_adam ? model::OptimizerKind::adam : model::OptimizerKind::adadelta;
    optimizer.beta2 = 0.999;
    optimizer.weight_decay = 0;
    copy("lr", "train.lr", "auto");
    if (easyocr_adam) {
      host_.log.info(
          "{}: with optim: adam EasyOCR ignores lr and runs at 0.001, and so do we; "
          "train.lr=X changes that",
          source_);
      optimizer.lr = 1e-3;
      optimizer.beta1 = model::OptimizerOptions().beta1;
    }
    if (optimizer.kind == model::OptimizerKind::adam) optimizer.eps = model::OptimizerOptions().eps;
    config_.train.warmup_steps = 0;
    config_.train.decay = 0;
  }

  void read_fine_tuning() {
    if (flag("freeze_FeatureFxtraction", false))
      config_.init.freeze.push_back(model::Part::features);
    if (flag("freeze_" + std::string(model::kEasyOcrSequence), false))
      config_.init.freeze.push_back(model::Part::sequence);
    const bool loose = flag("FT", false);
    const bool new_head = flag("new_prediction", false);
    if (config_.init.from.empty()) return;
    config_.init.head = model::HeadMode::config;
    if (loose) host_.log.info("unlike FT in EasyOCR, saved_model is loaded whole or refused");
    if (new_head) {
      host_.log.info(
          "despite new_prediction, the head keeps its rows for the characters that stay; "
          "init.head=reset discards them");
    }
    host_.log.info("num_iter counts from the start of this run, not from the checkpoint's name");
  }

  model::EasyOcrOptions options_;
  std::string source_;
  model::Host host_;
  Config config_;
};

}  // namespace

Config config_from_easyocr(model::EasyOcrOptions options, const std::string& source,
                           const model::Host& host) {
  host.log.info("{} is an EasyOCR config; --print-config shows it in native keys", source);
  Config config = Translator(std::move(options), source, host).translate();
  host.log.info(
      "unlike EasyOCR, labels are never edited, every sample left out is counted, and validation "
      "keeps labels that are too long or outside the charset");
  if (config.init.from.empty()) {
    host.log.info(
        "unlike EasyOCR, training uses extra batch norms and a second head, which the saved "
        "model does not have; train.extra_norms=false train.aux_weight=0 turns them off");
  }
  host.log.info(
      "for a much faster recipe, add: train.optimizer=muon train.batch_size=auto "
      "model.padding=margin data.augment=1 train.minutes=10");
  return config;
}

}  // namespace crnn::app
