#include "app/review/retraining.h"

#include <nlohmann/json.hpp>

#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/installation.h"
#include "data/text/strings.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

fs::path new_run_in(const fs::path& folder) {
  data::create_folder(folder);
  for (int number = 1;; ++number) {
    fs::path run = folder / fmt::format("review-{}", number);
    if (fs::create_directory(run)) return run;
  }
}

Retraining::Result result_of(const fs::path& run) {
  std::vector<nlohmann::json> validations;
  const std::string metrics = data::read_file(run / "metrics.jsonl");
  for (std::string_view rest = metrics; !rest.empty();) {
    nlohmann::json row = nlohmann::json::parse(data::take_line(rest));
    if (row.contains("cer")) validations.push_back(std::move(row));
  }
  // The best of several scores on so few lines would be optimistic, so the last model is used.
  return {validations.at(0).at("cer"), validations.back().at("cer"),
          validations.back().at("samples"), run / "last.safetensors"};
}

}  // namespace

Retraining::~Retraining() {
  const std::lock_guard lock(mutex_);
  if (trainer_) trainer_->terminate();
}

void Retraining::start() {
  constexpr std::size_t kLeastLabels = 10;
  if (const std::size_t labels = review_.tally().labels; labels < kLeastLabels) {
    throw InputError(fmt::format("training needs {} labelled lines, and there are {} so far",
                                 kLeastLabels, labels));
  }
  const std::lock_guard lock(mutex_);
  if (status_.running) return;
  const fs::path run = new_run_in(options_.folder);
  std::vector<std::string> arguments = {data::installation_folder() / "bin/crnn", "train"};
  arguments.insert(arguments.end(), options_.settings.begin(), options_.settings.end());
  arguments.push_back("output=" + fs::absolute(run).string());
  trainer_.emplace(std::move(arguments), STDERR_FILENO);
  options_.log.info("training in {}", run.string());
  status_.running = true;
  review_.set_paused(true);
  watcher_ = std::jthread([this, run] {
    Status ended;
    try {
      ended.result = finish(run);
    } catch (const std::exception& error) {
      ended.error = error.what();
      options_.log.error("{}", error.what());
    }
    review_.set_paused(false);
    const std::lock_guard ending(mutex_);
    ended.rounds = status_.rounds + 1;
    status_ = std::move(ended);
  });
}

Retraining::Result Retraining::finish(const fs::path& run) {
  const std::string log = trainer_.value().read_output();
  if (const std::lock_guard lock(mutex_); !trainer_.value().wait()) {
    constexpr std::string_view kMark = "error: ";
    const std::size_t error = log.rfind(kMark);
    throw std::runtime_error(error == std::string::npos
                                 ? "training was stopped; see " + (run / "train.log").string()
                                 : "training failed: " + log.substr(error + kMark.size()));
  }
  Result result = result_of(run);
  // The new model is used whatever its score, which on a handful of lines is mostly noise.
  review_.set_reader(options_.open(result.model));
  options_.log.info("{}: CER {:.2f}% on {} held-out lines, against {:.2f}% before", result.model,
                    100 * result.cer, result.held_out, 100 * result.cer_before);
  return result;
}

Retraining::Status Retraining::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

}  // namespace crnn::app
