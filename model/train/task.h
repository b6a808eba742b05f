#pragma once

#include <functional>
#include <memory>

#include "model/io/safetensors.h"
#include "model/train/callbacks.h"
#include "model/train/step/learner.h"

namespace crnn::model {

/// Gives this rank's batches for a step, one for each forward and backward pass. Loader threads
/// call it ahead of time, so it must be a pure function of the step.
using BatchMaker = std::function<std::vector<Batch>(std::uint64_t step)>;

struct Validation {
  Score score;
  /// The bytes from `encode_model`, plus anything that validation fitted, such as a calibration.
  std::string model_file;
};

/// The part of training that depends on what is learnt. The trainer supplies the rest: steps, the
/// schedule, devices and ranks, saving and resuming.
///
/// All ranks make the same calls. The `weights` have no training layers. If `batches` or `validate`
/// throws a CollectiveFailure, the run is saved before it ends.
class Task {
 public:
  virtual ~Task() = default;

  virtual Network network() const = 0;
  virtual std::shared_ptr<const Loss> loss() const = 0;

  /// Makes the batches from `step` on. It is called at the start, and again whenever
  /// `batches_change` returns true.
  virtual BatchMaker batches(std::int64_t step, const Weights& weights) = 0;
  virtual bool batches_change(std::int64_t /*step*/) const { return false; }

  /// Must give every rank the same score.
  virtual Validation validate(const Weights& weights) = 0;
  /// Quick scores on a fixed few of the validation samples. They choose nothing, and only give a
  /// short run a curve.
  virtual NamedValues estimate(const Weights& /*weights*/) { return {}; }
  /// What messages call `Score::error`, such as CER.
  virtual std::string error_name() const = 0;

  virtual std::string encode_model(const Weights& weights) const = 0;
  /// Throws InputError, naming `source`, unless the file is whole and is this task's model.
  virtual Weights parse_model(std::string_view bytes, const std::string& source) const = 0;
  /// What the task needs to resume, which comes back as `RunState::task`. The metadata must start
  /// from `metadata_of_kind`, and each tensor's name needs a prefix that ends in a slash.
  virtual TensorFile state() const = 0;

  /// Calling `weights` waits for the device, so a task should do so rarely.
  virtual void after_step(std::int64_t /*step*/, const std::function<Weights()>& /*weights*/) {}
  /// If `metrics` has a score, it is from the latest call of `validate`.
  virtual void after_metrics(const Metrics& /*metrics*/) {}
  /// Called when the validation data has changed, so that earlier scores are not comparable with
  /// new ones.
  virtual void forget_scores() {}
};

}  // namespace crnn::model
