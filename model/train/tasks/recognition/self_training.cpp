#include "model/train/tasks/recognition/self_training.h"

#include <algorithm>
#include <cmath>

#include "data/dataset/distorted_source.h"
#include "data/dataset/selection.h"
#include "data/text/bidi.h"
#include "model/device/open_reader.h"
#include "model/train/tasks/recognition/pseudo_labels.h"

namespace crnn::model {
namespace {

/// Before this step, the model gains more from the labelled lines than from its own pseudo-labels.
constexpr std::int64_t kFirstRoundStep = 100;
/// The weight of the student in each update of the teacher's moving average.
constexpr float kTeacherUpdateRate = 0.5;
constexpr double kKeptFraction = 0.7;
/// A GPU trains on a line about as fast as the CPU prepares one for the teacher. So on a GPU each
/// pseudo-labelled line is used this many times in a round.
constexpr double kUsesOnGpu = 4;
constexpr double kMostUnlabelled = 0.75;
constexpr double kStudentAugment = 3;
constexpr double kStudentStretch = 0.2;

/// A letter and a mark that were read apart may compose into a character that the model lacks.
bool is_spellable(const Text& text, const ModelSpec& spec) {
  return std::ranges::all_of(data::to_display_order(text, spec.text.direction),
                             [&](char32_t c) { return spec.charset.contains(c); });
}

}  // namespace

SelfTraining::SelfTraining(const RecognitionPlan& plan, Teacher teacher, Log log)
    : plan_(plan), teacher_(std::move(teacher)), log_(std::move(log)) {
  if (plan.data.unlabelled) rarity_bonus_ = rarity_bonus(plan);
}

data::Random SelfTraining::random_for(std::string_view purpose) const {
  return {static_cast<std::uint64_t>(plan_.options.seed), data::fingerprint(purpose),
          static_cast<std::uint64_t>(teacher_.step)};
}

int SelfTraining::steps_per_round() const {
  // On a GPU, starting a round takes as long as a few dozen steps, so rounds are longer.
  return plan_.loop.compute.on_gpu() ? 200 : 50;
}

bool SelfTraining::round_due(std::int64_t step) const {
  return plan_.data.unlabelled &&
         step >= (has_begun() ? teacher_.step + steps_per_round() : kFirstRoundStep);
}

void SelfTraining::begin_round(std::int64_t step, Weights student) {
  if (!has_begun()) log_.info("step {}: the unlabelled lines now join in", step);
  for (const auto& [name, before] : teacher_.weights) {
    std::vector<float>& values = student.at(name).values;
    std::ranges::transform(before.values, values, values.begin(), [](float from, float to) {
      return from + kTeacherUpdateRate * (to - from);
    });
  }
  teacher_ = {std::move(student), step};
}

/// The fraction of each batch that is pseudo-labelled, given that number of `lines`. It is
/// proportional, so that a few unlabelled lines do not weigh more than as many labelled ones.
double SelfTraining::unlabelled_fraction(double lines) const {
  const double labelled = std::max(100.0, static_cast<double>(plan_.sampler->epoch_size()));
  return std::min(kMostUnlabelled, lines / (lines + labelled));
}

/// The indices of the unlabelled lines that the teacher reads in this round. There are only as many
/// as the round can use, so its cost does not grow with the size of the unlabelled set.
std::vector<std::uint64_t> SelfTraining::candidates() const {
  const std::uint64_t size = *plan_.data.unlabelled->size();
  const double uses = plan_.loop.compute.on_gpu() ? kUsesOnGpu : 1;
  const double per_step = plan_.loop.progress.samples_per_step *
                          unlabelled_fraction(kKeptFraction * static_cast<double>(size)) /
                          kKeptFraction / uses;
  const auto first = static_cast<std::uint64_t>(per_step * static_cast<double>(teacher_.step));
  std::vector<std::uint64_t> indices(
      std::min(size, static_cast<std::uint64_t>(std::ceil(per_step * steps_per_round()))));
  const std::uint64_t key =
      data::Random{static_cast<std::uint64_t>(plan_.options.seed), data::fingerprint("unlabelled")}
          .next();
  for (std::uint64_t i = 0; i < indices.size(); ++i) {
    indices[i] = data::shuffled((first + i) % size, size, key);
  }
  return indices;
}

std::vector<ScoredLine> SelfTraining::read_lines() const {
  Model teacher{plan_.data.spec, teacher_.weights};
  std::vector<float>& bias =
      teacher.weights.at(network_of(teacher.spec.architecture).head.bias()).values;
  std::ranges::transform(bias, rarity_bonus_, bias.begin(), std::plus());
  // The teacher's speed matters more than its rounding errors, so it runs in int8 on a CPU, and in
  // the training precision on a GPU.
  ReadPrecision fastest{.int8 = true};
  if (plan_.loop.compute.on_gpu()) fastest.type = plan_.loop.compute.precision;
  const Reader reader = open_reader(teacher, plan_.loop.compute, plan_.read_options(), fastest);
  return read_twice(reader,
                    std::make_shared<data::Selection>(plan_.data.unlabelled, candidates(),
                                                      std::vector<Text>(candidates().size())),
                    plan_.loop.compute, random_for("teacher"));
}

std::shared_ptr<const data::Sampler> SelfTraining::make_sampler(
    std::vector<data::WeightedSource> sources, std::vector<ScoredLine> lines) {
  const std::vector<std::uint64_t> read = candidates();
  for (ScoredLine& line : lines) line.prediction = Text(data::trim(line.prediction));
  std::erase_if(lines, [&](const ScoredLine& line) {
    return line.prediction.empty() || !is_spellable(line.prediction, plan_.data.spec);
  });
  std::ranges::stable_sort(lines, std::greater(), confidence_per_character);
  const auto most = static_cast<std::size_t>(std::ceil(kKeptFraction * std::ssize(read)));
  lines.resize(std::min(lines.size(), most));
  lines_read_ += read.size();
  lines_kept_ += lines.size();
  log_.debug("step {}: the teacher is sure of {} of {} lines", teacher_.step, lines.size(),
             read.size());

  if (!lines.empty()) {
    std::vector<std::uint64_t> indices;
    std::vector<Text> labels;
    for (ScoredLine& line : lines) {
      indices.push_back(read[line.index]);
      labels.push_back(std::move(line.prediction));
    }
    const double all_kept = kKeptFraction * static_cast<double>(*plan_.data.unlabelled->size());
    // If fewer lines were kept, they get a smaller fraction of each batch instead of being repeated
    // more often.
    const double fraction = unlabelled_fraction(all_kept) * std::ssize(lines) / most;
    const auto kept = std::make_shared<data::Selection>(plan_.data.unlabelled, std::move(indices),
                                                        std::move(labels));
    const data::Distortion stretch{kStudentStretch * std::min(1.0, plan_.options.data.augment), 0,
                                   random_for("student").next()};
    data::add_with_fraction(sources, {std::make_shared<data::DistortedSource>(kept, stretch),
                                      fraction, kStudentAugment});
  }
  return std::make_shared<data::Sampler>(std::move(sources), plan_.loop.progress.samples_per_step,
                                         plan_.options.seed);
}

void SelfTraining::log_summary() const {
  if (!plan_.data.unlabelled) return;
  if (!has_begun()) {
    log_.warn("the unlabelled lines were not used, since they join in at step {}", kFirstRoundStep);
  } else if (lines_read_ > 0) {
    log_.info("the teacher read {} unlabelled lines, and {} of them were sure enough to learn",
              lines_read_, lines_kept_);
  }
}

}  // namespace crnn::model
