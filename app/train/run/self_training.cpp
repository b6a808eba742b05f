#include "app/train/run/self_training.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <spdlog/spdlog.h>

#include "app/runtime/open_reader.h"
#include "data/base/random.h"
#include "data/text/bidi.h"

namespace crnn::app {
namespace {

/// Until then the labels teach more than the model can teach itself.
constexpr std::int64_t kFirstRoundStep = 100;
/// How far the teacher goes towards the student in each round.
constexpr float kTeacherMove = 0.5;
/// A model drops the characters that it is unsure of, and would teach itself to drop more.
constexpr float kBlankPenalty = 1;
constexpr double kKeptShare = 0.7;
constexpr double kMostUnlabelled = 0.75;
constexpr double kStudentAugment = 3;

/// Some lines of another source, with other labels if any are given.
class Selection final : public data::Source {
 public:
  Selection(const data::Source& all, std::vector<std::uint64_t> indices, std::vector<Text> labels)
      : all_(all), indices_(std::move(indices)), labels_(std::move(labels)) {
    labels_.resize(indices_.size());
  }

  std::optional<std::uint64_t> size() const override { return indices_.size(); }
  int expected_width(std::uint64_t i) const override { return all_.expected_width(indices_[i]); }
  data::Line line(std::uint64_t i, const data::Preprocessing& preprocessing) const override {
    return {all_.line(indices_[i], preprocessing).image, labels_[i]};
  }

 private:
  const data::Source& all_;
  std::vector<std::uint64_t> indices_;
  std::vector<Text> labels_;
};

/// The geometric mean, which does not count a line's length against it.
double confidence_per_character(const ScoredLine& line) {
  return std::pow(line.confidence, 1 / static_cast<double>(line.prediction.size()));
}

bool is_sure(const ScoredLine& line) {
  constexpr double kLeastConfidence = 0.8;
  return !line.prediction.empty() && confidence_per_character(line) >= kLeastConfidence;
}

/// A letter and a mark that were read apart may compose into a character that the model lacks.
bool is_spellable(const Text& text, const model::ModelSpec& spec) {
  return std::ranges::all_of(data::to_display_order(text, spec.text.direction),
                             [&](char32_t c) { return spec.charset.contains(c); });
}

}  // namespace

Text characters_read(model::Model base, const RunData& data, const Compute& compute) {
  constexpr std::uint64_t kMostLines = 1000;
  if (!data.unlabelled) return {};
  const std::uint64_t size = *data.unlabelled->size();
  std::vector<std::uint64_t> indices(std::min(size, kMostLines));
  for (std::uint64_t i = 0; i < indices.size(); ++i) indices[i] = i * size / indices.size();
  base.spec.text = data.spec.text;
  base.spec.preprocessing = data.spec.preprocessing;
  const auto lines = std::make_shared<Selection>(*data.unlabelled, indices, std::vector<Text>());
  const Evaluation read =
      merge_shares(read_share(open_reader(base, compute), {lines}, compute), *compute.ranks);
  std::set<char32_t> found;
  for (const ScoredLine& line : read.lines) {
    if (is_sure(line)) found.insert(line.prediction.begin(), line.prediction.end());
  }
  std::erase_if(found, [&](char32_t c) { return !base.spec.charset.contains(c); });
  return {found.begin(), found.end()};
}

SelfTraining::SelfTraining(const TrainingPlan& plan, Teacher teacher)
    : plan_(plan), teacher_(std::move(teacher)) {}

int SelfTraining::steps_per_round() const {
  // A new teacher makes a card wait, for as long as it takes over some dozen steps.
  return plan_.compute.on_gpu() ? 200 : 50;
}

bool SelfTraining::round_due(std::int64_t step) const {
  return plan_.data.unlabelled &&
         step >= (has_begun() ? teacher_.step + steps_per_round() : kFirstRoundStep);
}

void SelfTraining::begin_round(std::int64_t step, model::Weights student) {
  if (!has_begun()) spdlog::info("step {}: the unlabelled lines now join in", step);
  for (const auto& [name, before] : teacher_.weights) {
    std::vector<float>& values = student.at(name).values;
    std::ranges::transform(before.values, values, values.begin(),
                           [](float from, float to) { return from + kTeacherMove * (to - from); });
  }
  teacher_ = {std::move(student), step};
}

/// Of a batch. A handful of unlabelled lines must not count for more than as many labelled ones.
double SelfTraining::unlabelled_share(double lines) const {
  const double labelled = std::max(100.0, static_cast<double>(plan_.sampler->epoch_size()));
  return std::min(kMostUnlabelled, lines / (lines + labelled));
}

/// As many as the round can use, so that its cost does not grow with the unlabelled lines.
std::vector<std::uint64_t> SelfTraining::candidates() const {
  const std::uint64_t size = *plan_.data.unlabelled->size();
  const double per_step = plan_.progress.lines_per_step *
                          unlabelled_share(kKeptShare * static_cast<double>(size)) / kKeptShare;
  const auto first = static_cast<std::uint64_t>(per_step * static_cast<double>(teacher_.step));
  std::vector<std::uint64_t> indices(
      std::min(size, static_cast<std::uint64_t>(std::ceil(per_step * steps_per_round()))));
  const std::uint64_t key =
      data::Random{static_cast<std::uint64_t>(plan_.config.seed), data::fingerprint("unlabelled")}
          .next();
  for (std::uint64_t i = 0; i < indices.size(); ++i) {
    indices[i] = data::shuffled((first + i) % size, size, key);
  }
  return indices;
}

std::vector<ScoredLine> SelfTraining::read_lines() const {
  model::Model teacher{plan_.data.spec, teacher_.weights};
  const std::string bias = model::network_of(teacher.spec.architecture).head.bias();
  teacher.weights.at(bias).values[data::Charset::kBlank] -= kBlankPenalty;
  const model::Reader reader =
      open_reader(teacher, plan_.compute, {}, {.compute = {}, .int8 = true});
  const auto lines =
      std::make_shared<Selection>(*plan_.data.unlabelled, candidates(), std::vector<Text>());
  return read_share(reader, {lines}, plan_.compute);
}

std::shared_ptr<const data::Sampler> SelfTraining::make_sampler(std::vector<ScoredLine> lines) {
  const std::vector<std::uint64_t> read = candidates();
  for (ScoredLine& line : lines) line.prediction = Text(data::trim(line.prediction));
  std::erase_if(lines, [&](const ScoredLine& line) {
    return !is_sure(line) || !is_spellable(line.prediction, plan_.data.spec);
  });
  std::ranges::stable_sort(lines, std::greater(), confidence_per_character);
  const auto most = static_cast<std::size_t>(std::ceil(kKeptShare * std::ssize(read)));
  lines.resize(std::min(lines.size(), most));
  lines_read_ += read.size();
  lines_kept_ += lines.size();
  spdlog::debug("step {}: the teacher is sure of {} of {} lines", teacher_.step, lines.size(),
                read.size());

  std::vector<data::WeightedSource> sources = plan_.data.train;
  if (!lines.empty()) {
    std::vector<std::uint64_t> indices;
    std::vector<Text> labels;
    for (ScoredLine& line : lines) {
      indices.push_back(read[line.index]);
      labels.push_back(std::move(line.prediction));
    }
    const double all_kept = kKeptShare * static_cast<double>(*plan_.data.unlabelled->size());
    // Fewer sure lines get a smaller share, and not more turns each.
    const double share = unlabelled_share(all_kept) * std::ssize(lines) / most;
    data::add_with_share(
        sources,
        {std::make_shared<Selection>(*plan_.data.unlabelled, std::move(indices), std::move(labels)),
         share, kStudentAugment});
  }
  return std::make_shared<data::Sampler>(std::move(sources), plan_.progress.lines_per_step,
                                         plan_.config.seed);
}

void SelfTraining::log_summary() const {
  if (!plan_.data.unlabelled) return;
  if (!has_begun()) {
    spdlog::warn("the unlabelled lines were not used, since they join in at step {}",
                 kFirstRoundStep);
  } else if (lines_read_ > 0) {
    spdlog::info("the teacher read {} unlabelled lines, and {} of them were sure enough to learn",
                 lines_read_, lines_kept_);
  }
}

}  // namespace crnn::app
