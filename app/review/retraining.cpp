#include "app/review/retraining.h"

#include <nlohmann/json.hpp>

#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/text/strings.h"
#include "model/evaluate/compare.h"

namespace crnn::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFewestLabels = 10;
constexpr std::size_t kFewestPages = 2;

std::vector<double> values_in(const fs::path& run, const char* metric) {
  std::vector<double> values;
  const std::string rows = data::read_file(run / "metrics.jsonl");
  for (std::string_view rest = rows; !rest.empty();) {
    if (const auto row = nlohmann::json::parse(data::take_line(rest)); row.contains(metric))
      values.push_back(row.at(metric));
  }
  return values;
}

}  // namespace

Retraining::Models Retraining::models() const {
  const std::lock_guard lock(mutex_);
  return history_.back();
}

bool Retraining::can_undo() const {
  const std::lock_guard lock(mutex_);
  return history_.size() > 1;
}

Retraining::Round Retraining::train(const char* name, std::vector<std::string> settings) {
  data::create_folder(options_.folder);
  fs::path run;
  for (int number = 1; run.empty() || !fs::create_directory(run); ++number)
    run = options_.folder / fmt::format("{}-{}", name, number);
  options_.log.info("training in {}", run.string());
  settings.insert(settings.begin(), "train");
  settings.push_back("output=" + fs::absolute(run).string());
  review_.set_paused(true);
  const std::shared_ptr<void> resume(nullptr, [&](void*) { review_.set_paused(false); });
  return {run, job_.run_crnn(std::move(settings))};
}

std::string Retraining::train_recognizer(std::size_t labels, Models& models) {
  // The held-out lines are learnt in the end too, so a few labels can spare enough for a score.
  constexpr double kHeldOutLines = 20;
  std::vector<std::string> settings = options_.text_settings;
  settings.insert(settings.begin(),
                  fmt::format("data.val_fraction={}",
                              std::clamp(kHeldOutLines / static_cast<double>(labels), 0.1, 0.2)));
  const auto [run, warnings] = train("review", std::move(settings));
  const model::Gain gain = model::gain_of_run(run).value();
  // A start with no errors cannot be beaten, so it is enough that training ends with none.
  const bool is_used = gain.after < gain.before || values_in(run, "cer").back() == 0;
  if (is_used) models.recognizer = run / "best.safetensors";
  const std::string outcome =
      is_used ? fmt::format("Now reading with {}, which did no worse than its start. {}.",
                            models.recognizer, gain.describe())
              : fmt::format(
                    "The new model reads the {} held-out line(s) no better than its start, so it "
                    "is not used.",
                    gain.lines);
  return warnings.empty() ? outcome : outcome + '\n' + warnings;
}

std::string Retraining::train_finder(Models& models) {
  const fs::path run = train("finder", options_.finder_settings).folder;
  const std::vector<double> scores = values_in(run, "line_f1");
  const double best = std::ranges::max(scores);
  if (best <= scores.front())
    return "The new line finder is no better on the held-out page(s), so it is not used.";
  models.finder = run / "best.safetensors";
  return fmt::format(
      "Line F1 on the held-out page(s) went from {:.2f} to {:.2f}, a rough figure. Now finding "
      "lines with {}",
      scores.front(), best, models.finder);
}

void Retraining::use(const Models& before, const Models& now) {
  if (now.recognizer != before.recognizer) review_.set_reader(options_.open_reader(now.recognizer));
  if (now.finder != before.finder) book_.set_finder(options_.open_finder(now.finder));
}

void Retraining::start() {
  const std::size_t labels = review_.tally().labels;
  const std::size_t pages = book_.count_complete();
  if (labels < kFewestLabels && pages < kFewestPages) {
    throw InputError(fmt::format(
        "training needs {} labelled lines, and there are {} so far{}", kFewestLabels, labels,
        book_.size() > 1 ? fmt::format("; the line finder needs {} complete pages", kFewestPages)
                         : ""));
  }
  job_.start([this, labels, pages] {
    const Models before = models();
    Models now = before;
    std::string message = labels >= kFewestLabels ? train_recognizer(labels, now) : "";
    if (pages >= kFewestPages) message += (message.empty() ? "" : "\n") + train_finder(now);
    use(before, now);
    const std::lock_guard lock(mutex_);
    if (now.recognizer != before.recognizer || now.finder != before.finder) history_.push_back(now);
    return message;
  });
}

void Retraining::undo() {
  if (!can_undo()) throw InputError("there is no round of training to undo");
  job_.start([this] {
    const std::lock_guard lock(mutex_);
    const Models before = history_[history_.size() - 2];
    use(history_.back(), before);
    history_.pop_back();
    return "The last round is undone. Now reading with " + before.recognizer;
  });
}

}  // namespace crnn::app
