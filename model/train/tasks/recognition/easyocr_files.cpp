#include "model/train/tasks/recognition/easyocr_files.h"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include "data/system/file.h"
#include "data/system/output_file.h"
#include "model/io/pth/writer.h"

namespace crnn::model {
namespace {

constexpr const char* kBestAccuracy = "best_accuracy.pth";
constexpr const char* kBestNormEd = "best_norm_ED.pth";

}  // namespace

void EasyOcrFiles::begin(const RecognitionPlan& plan, const std::string& opt_entry) const {
  const TrainingOptions& options = plan.options;
  const RunData& data = plan.data;
  data::keep_earlier_file(folder_ / kBestAccuracy, log_);
  data::keep_earlier_file(folder_ / kBestNormEd, log_);
  append("opt.txt", opt_entry);

  std::string summary;
  // `balance` splits a source into its documents, and `render_labels` adds one.
  const bool one_for_one = data.train.size() == options.data.train.size();
  for (std::size_t i = 0; i < data.train.size(); ++i) {
    std::string name = fmt::format("part {}", i + 1);
    if (one_for_one) {
      const data::SourceOptions& source = options.data.train[i];
      name = fmt::format("{}, select_data: {}", source.synth ? "rendered" : source.path,
                         source.select);
    }
    const auto size = data.train[i].source->size();
    summary += fmt::format("train: {}, samples: {}, weight: {}\n", name,
                           size ? std::to_string(*size) : "endless", data.train[i].weight);
  }
  for (const auto& source : data.val)
    summary += fmt::format("validation samples: {}\n", *source->size());
  append("log_dataset.txt",
         summary + fmt::format("left out: {} (listed in train.log)\n", data.rejected));
}

void EasyOcrFiles::record(const Weights& weights, const Evaluation& evaluation,
                          const Metrics& metrics, EasyOcrBests& bests) const {
  const data::Scores& scores = evaluation.scores;
  const bool closest = scores.norm_ed() > bests.norm_ed;
  // Accuracy stays at 0 for a long time. Ties are broken by edit distance, or the first and worst
  // model would be kept.
  if (scores.accuracy() > bests.accuracy || (scores.accuracy() == bests.accuracy && closest)) {
    bests.accuracy = scores.accuracy();
    data::write_file_atomically(folder_ / kBestAccuracy, encode_pth(weights));
  }
  if (closest) {
    bests.norm_ed = scores.norm_ed();
    data::write_file_atomically(folder_ / kBestNormEd, encode_pth(weights));
  }
  std::string entry = fmt::format(
      "[{}] Train loss: {}, Elapsed_time: {:.1f}\n"
      "Current_accuracy : {:.3f}, Current_norm_ED  : {:.4f}\n"
      "Best_accuracy    : {:.3f}, Best_norm_ED     : {:.4f}\n",
      metrics.step, metrics.loss ? fmt::format("{:.5f}", *metrics.loss) : "none", metrics.seconds,
      100 * scores.accuracy(), scores.norm_ed(), 100 * bests.accuracy, bests.norm_ed);
  for (const ScoredLine& line : evaluation.examples()) {
    entry += fmt::format("{} | {}\n", data::to_utf8(line.label), data::to_utf8(line.prediction));
  }
  append("log_train.txt", entry);
}

void EasyOcrFiles::forget_bests(EasyOcrBests& bests) const {
  data::keep_earlier_file(folder_ / kBestAccuracy, log_);
  data::keep_earlier_file(folder_ / kBestNormEd, log_);
  bests = {};
}

void EasyOcrFiles::save_checkpoint(const Weights& weights, std::int64_t step) const {
  const std::filesystem::path file = folder_ / fmt::format("iter_{}.pth", step);
  const std::string bytes = encode_pth(weights);
  if (std::filesystem::exists(file) && data::read_file(file) != bytes)
    data::keep_earlier_file(file, log_);
  data::write_file_atomically(file, bytes);
}

void EasyOcrFiles::append(const char* name, const std::string& text) const {
  if (!(std::ofstream(folder_ / name, std::ios::app) << data::printable(text) << std::flush)) {
    throw std::runtime_error((folder_ / name).string() +
                             ": cannot be written\n  check the folder's free space");
  }
}

}  // namespace crnn::model
