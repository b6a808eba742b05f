#pragma once

#include <memory>

#include "data/system/random.h"
#include "model/evaluate/evaluate.h"
#include "model/train/tasks/recognition/plan.h"
#include "model/train/tasks/recognition/state.h"

namespace crnn::model {

/// Self-training on `data.unlabelled`, in rounds. The student is the model in training. The teacher
/// is a moving average of its weights, updated before each round. The teacher pseudo-labels the
/// next unlabelled lines, and the most confident of them are mixed into the round's batches with
/// stronger augmentation.
///
/// A round's lines and labels depend only on the teacher and its step, so nothing else has to be
/// saved for resuming.
class SelfTraining {
 public:
  /// `plan` must outlive it.
  SelfTraining(const RecognitionPlan& plan, Teacher teacher, Log log);

  const Teacher& teacher() const { return teacher_; }
  /// False until the first round, and if there are no unlabelled lines.
  bool has_begun() const { return plan_.data.unlabelled && !teacher_.weights.empty(); }

  bool round_due(std::int64_t step) const;
  void begin_round(std::int64_t step, Weights student);

  /// This rank's shard of the round's lines, with the teacher's pseudo-labels.
  std::vector<ScoredLine> read_lines() const;
  /// The sampler for the round's batches. `sources` are the labelled ones, and `lines` the merged
  /// shards of all ranks.
  std::shared_ptr<const data::Sampler> make_sampler(std::vector<data::WeightedSource> sources,
                                                    std::vector<ScoredLine> lines);

  void log_summary() const;

 private:
  data::Random random_for(std::string_view purpose) const;
  int steps_per_round() const;
  double unlabelled_fraction(double lines) const;
  std::vector<std::uint64_t> candidates() const;

  const RecognitionPlan& plan_;
  Teacher teacher_;
  Log log_;
  std::vector<float> rarity_bonus_;
  std::size_t lines_read_ = 0;
  std::size_t lines_kept_ = 0;
};

}  // namespace crnn::model
