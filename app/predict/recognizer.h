#pragma once

#include <memory>
#include <span>

#include "app/predict/decoding.h"
#include "app/predict/reading.h"
#include "app/runtime/compute.h"
#include "data/image/scale.h"
#include "model/model.h"

namespace crnn {

/// Reads lines with a model. Validation, `eval` and `predict` all go through it.
class Recognizer {
 public:
  static constexpr int kDefaultBatchSize = 16;
  /// How many lines callers should hand over at once: enough to find batches of like width.
  static constexpr std::size_t kWindow = 512;

  Recognizer(const Model& model, const Compute& compute, int batch_size = kDefaultBatchSize,
             Decoding decoding = {});
  ~Recognizer();

  const ModelSpec& spec() const { return spec_; }

  /// Batches the lines by width, and gives their readings in the order of `lines`.
  std::vector<Reading> read(std::span<const ScaledImage> lines, bool keep_logits = false) const;

 private:
  std::vector<Reading> read_batch(std::span<const ScaledImage> lines, bool keep_logits) const;

  struct DeviceWeights;  // Keeps LibTorch out of this header.
  ModelSpec spec_;
  Compute compute_;
  int batch_size_;
  Decoding decoding_;
  std::unique_ptr<DeviceWeights> weights_;
};

}  // namespace crnn
