#pragma once

#include "model/evaluate/evaluate.h"
#include "model/train/tasks/recognition/plan.h"
#include "model/train/tasks/recognition/state.h"

namespace crnn::model {

/// Keeps labels that do not fit their images out of training. With few labels, one of them can
/// spoil a model.
///
/// The model reads its training lines at the start, and then after ever more epochs. A line that is
/// left out is not learnt by heart, so each later reading judges it fairly, and may let it back in.
class LabelScreen {
 public:
  /// `plan` must outlive it.
  LabelScreen(const RecognitionPlan& plan, Screening state, Log log);

  const Screening& state() const { return state_; }
  bool is_due(std::int64_t step) const;
  void screen(std::int64_t step, const Weights& weights);
  /// Judges the held-out lines too, before they are trained on.
  void screen_held_out(const Evaluation& evaluation);

  /// The sources without the lines that are left out.
  std::vector<data::WeightedSource> kept(std::vector<data::WeightedSource> sources) const;
  void log_summary() const;

 private:
  std::set<std::string> misfits_of(const std::vector<ScoredLine>& lines,
                                   const data::Sources& sources) const;

  const RecognitionPlan& plan_;
  Screening state_;
  Log log_;
  data::Sources
      files_;  ///< The training sources that are not rendered. Empty if nothing is screened.
  std::uint64_t lines_ = 0;
};

}  // namespace crnn::model
