#pragma once

#include "data/dataset/split_unit.h"
#include "model/device/compute.h"
#include "model/train/options.h"
#include "model/train/tasks/recognition/checked_data.h"

namespace crnn::model {

/// Finds, reads and checks every sample, and chooses the model's spec to fit them. `base` is the
/// model that the run starts from, if any. Throws InputError if a source cannot be read at all.
CheckedData check_data(const TrainingOptions& options, const ModelSpec* base, int threads,
                       bool for_training, const Log& log);

struct RunData {
  ModelSpec spec;
  std::vector<data::WeightedSource> train;
  data::Sources val;
  std::shared_ptr<const data::Source> unlabelled = {};  ///< Null if there are none.
  std::size_t rejected = 0;
  std::size_t overlap = 0;  ///< Validation images that are also trained on.
  std::uint64_t fingerprint = 0;
  std::size_t labels = 0;  ///< Of data.train, with any that are held out.
};

/// The checked data, split and ready to give lines. Reports the samples that are left out, and
/// throws InputError if they are too many.
RunData load_run_data(const TrainingOptions& options, const ModelSpec* base, const Compute& compute,
                      data::SplitUnit unit, const Log& log);

}  // namespace crnn::model
