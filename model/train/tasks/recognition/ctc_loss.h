#pragma once

#include <memory>

#include "data/dataset/training_batch.h"
#include "model/train/step/batch.h"

namespace crnn::model {

class Loss;

/// The CTC loss, divided by the label's length. If the network has an auxiliary head, that head's
/// loss is added with `auxiliary_weight`.
std::shared_ptr<const Loss> ctc_loss(double auxiliary_weight);

/// The batch with the two targets that this loss takes: padded labels, and their lengths.
Batch to_ctc_batch(data::TrainingBatch lines);

}  // namespace crnn::model
