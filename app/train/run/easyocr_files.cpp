#include "app/train/run/easyocr_files.h"

#include <algorithm>

#include <fmt/format.h>

#include "app/config/easyocr_dump.h"
#include "app/output/output_file.h"
#include "data/base/file.h"
#include "model/io/pth/writer.h"

namespace crnn::app {
namespace {

constexpr const char* kBestAccuracy = "best_accuracy.pth";
constexpr const char* kBestNormEd = "best_norm_ED.pth";

}  // namespace

void EasyOcrFiles::begin(const TrainingPlan& plan) const {
  const Config& config = plan.config;
  const RunData& data = plan.data;
  keep_earlier_file(folder_ / kBestAccuracy);
  keep_earlier_file(folder_ / kBestNormEd);
  Config settled = config;
  settled.output = folder_.string();
  settled.train.batch_size = plan.progress.batch_size;
  settled.train.optimizer.lr = plan.peak_rate;
  settled.train.optimizer.weight_decay = plan.weight_decay;
  append("opt.txt", easyocr_dump(settled, data.spec, folder_.filename().string()));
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

void EasyOcrFiles::forget_bests(Progress& progress) const {
  keep_earlier_file(folder_ / kBestAccuracy);
  keep_earlier_file(folder_ / kBestNormEd);
  progress.best_accuracy = progress.best_norm_ed = -1;
}

void EasyOcrFiles::save_checkpoint(const model::Model& model, std::int64_t step) const {
  const std::filesystem::path file = folder_ / fmt::format("iter_{}.pth", step);
  const std::string bytes = model::encode_pth(model.weights);
  if (std::filesystem::exists(file) && data::read_file(file) != bytes) keep_earlier_file(file);
  data::write_file_atomically(file, bytes);
}

void EasyOcrFiles::append(const char* name, const std::string& text) const {
  if (!(std::ofstream(folder_ / name, std::ios::app) << data::printable(text) << std::flush)) {
    throw std::runtime_error((folder_ / name).string() +
                             ": cannot be written\n  check the folder's free space");
  }
}

}  // namespace crnn::app
