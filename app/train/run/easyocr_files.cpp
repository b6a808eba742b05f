#include "app/train/run/easyocr_files.h"

#include <algorithm>

#include <fmt/format.h>

#include "data/base/file.h"
#include "model/easyocr/layer_names.h"
#include "model/io/pth/writer.h"

namespace crnn::app {
namespace {

constexpr const char* kBestAccuracy = "best_accuracy.pth";
constexpr const char* kBestNormEd = "best_norm_ED.pth";

/// The run as it really is, overrides included, in EasyOCR's keys. It reads back as a config.
std::string options_dump(const Config& config, const model::ModelSpec& spec, int batch_size,
                         double lr, const std::string& name) {
  std::string text = "------------ Options -------------\n";
  const auto put = [&]<typename T>(std::string_view key, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      text += fmt::format("{}: {}\n", key, value ? "True" : "False");
    } else {
      text += fmt::format("{}: {}\n", key, value);
    }
  };
  const auto list = [&](const auto& item_of) {
    std::string items;
    for (const data::SourceOptions& source : config.data.train) {
      items += fmt::format("{}'{}'", items.empty() ? "" : ", ", item_of(source));
    }
    return "[" + items + "]";
  };
  const auto frozen = [&](model::Part part) {
    return std::ranges::count(config.init.freeze, part) > 0;
  };
  const auto& [network, charset, settings, image] = spec;
  const OptimizerConfig& optimizer = config.train.optimizer;

  put("experiment_name", name);
  put("train_data", config.data.train.front().path);
  put("valid_data", config.data.val.empty() ? "" : config.data.val.front().path);
  put("select_data",
      list([](auto& source) { return source.select.empty() ? "/" : source.select; }));
  put("batch_ratio", list([](auto& source) { return source.weight.value_or(1); }));
  put("total_data_usage_ratio", config.data.train.front().fraction);
  put("batch_max_length", config.data.max_label_length);
  put("manualSeed", config.seed);
  put("batch_size", batch_size);
  if (config.train.budget.steps) put("num_iter", *config.train.budget.steps);
  if (config.train.val_every) put("valInterval", *config.train.val_every);
  put("saved_model", config.init.from);
  put("optim", data::name_of(optimizer.kind));
  put("lr", lr);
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
  return text + "---------------------------------------\n";
}

}  // namespace

void EasyOcrFiles::begin(const TrainingPlan& plan) const {
  const Config& config = plan.config;
  const RunData& data = plan.data;
  keep_earlier_file(folder_ / kBestAccuracy);
  keep_earlier_file(folder_ / kBestNormEd);
  append("opt.txt", options_dump(config, data.spec, plan.progress.batch_size, plan.peak_rate,
                                 folder_.filename().string()));

  std::string summary;
  for (std::size_t i = 0; i < data.train.size(); ++i) {
    const data::SourceOptions& source = config.data.train[i];
    const auto size = data.train[i].source->size();
    summary += fmt::format("train: {}, select_data: {}, samples: {}, weight: {}\n",
                           source.synth ? "rendered" : source.path, source.select,
                           size ? std::to_string(*size) : "endless", data.train[i].weight);
  }
  for (const auto& source : data.val)
    summary += fmt::format("validation samples: {}\n", *source->size());
  append("log_dataset.txt",
         summary + fmt::format("left out: {} (listed in train.log)\n", data.rejected));
}

void EasyOcrFiles::record(const model::Model& model, const Evaluation& evaluation,
                          std::optional<double> loss, Progress& progress) const {
  const data::Scores& scores = evaluation.scores;
  const bool closest = scores.norm_ed() > progress.best_norm_ed;
  // No line is exact for a long time, and the first of those ties is the worst model of all.
  if (scores.accuracy() > progress.best_accuracy ||
      (scores.accuracy() == progress.best_accuracy && closest)) {
    progress.best_accuracy = scores.accuracy();
    data::write_file_atomically(folder_ / kBestAccuracy, model::encode_pth(model.weights));
  }
  if (closest) {
    progress.best_norm_ed = scores.norm_ed();
    data::write_file_atomically(folder_ / kBestNormEd, model::encode_pth(model.weights));
  }
  std::string entry = fmt::format(
      "[{}] Train loss: {}, Elapsed_time: {:.1f}\n"
      "Current_accuracy : {:.3f}, Current_norm_ED  : {:.4f}\n"
      "Best_accuracy    : {:.3f}, Best_norm_ED     : {:.4f}\n",
      progress.step, loss ? fmt::format("{:.5f}", *loss) : "none", progress.seconds,
      100 * scores.accuracy(), scores.norm_ed(), 100 * progress.best_accuracy,
      progress.best_norm_ed);
  for (const ScoredLine& line : evaluation.examples()) {
    entry += fmt::format("{} | {}\n", data::to_utf8(line.label), data::to_utf8(line.prediction));
  }
  append("log_train.txt", entry);
}

void EasyOcrFiles::save_checkpoint(const model::Model& model, std::int64_t step) const {
  const std::filesystem::path file = folder_ / fmt::format("iter_{}.pth", step);
  const std::string bytes = model::encode_pth(model.weights);
  if (std::filesystem::exists(file) && data::read_file(file) != bytes) keep_earlier_file(file);
  data::write_file_atomically(file, bytes);
}

void EasyOcrFiles::append(const char* name, const std::string& text) const {
  if (!(std::ofstream(folder_ / name, std::ios::app) << text << std::flush)) {
    throw std::runtime_error((folder_ / name).string() +
                             ": cannot be written\n  check the folder's free space");
  }
}

}  // namespace crnn::app
