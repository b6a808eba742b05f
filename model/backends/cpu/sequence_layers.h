#pragma once

#include <variant>

#include "model/backends/cpu/backend.h"
#include "model/kernels/packed_matrix.h"
#include "model/kernels/threads.h"

// The layers after the convolutions. Their weights are padded with zeros to multiples of
// `kernels::kPanel`, so that one kernel serves every size.

namespace crnn::model::cpu {

/// The order of a batch's frames, as in PyTorch's packed sequences: by time, and then from the
/// longest line to the shortest. There is no padding.
class Packing {
 public:
  /// `lengths` holds each line's number of frames.
  explicit Packing(std::span<const int> lengths);

  std::int64_t frames() const { return std::ssize(starts_) - 1; }
  std::int64_t rows() const { return starts_.back(); }
  std::int64_t first_row(std::int64_t frame) const { return starts_[frame]; }
  std::int64_t lines_at(std::int64_t frame) const { return starts_[frame + 1] - starts_[frame]; }
  std::int64_t row(std::int64_t frame, std::int64_t line) const {
    return starts_[frame] + ranks_[line];
  }

 private:
  std::vector<std::int64_t> starts_;
  std::vector<std::int64_t> ranks_;
};

/// A view of the rows of a matrix. It does not own them.
struct Rows {
  float* data;
  std::int64_t stride;

  float* operator[](std::int64_t index) const { return data + index * stride; }
};

/// Uninitialised values [rows, channels].
struct Sequence {
  Sequence(std::int64_t row_count, std::int64_t channel_count)
      : rows(row_count), channels(channel_count), values(rows * channels) {}

  float* row(std::int64_t index) const { return values.data() + index * channels; }
  Rows from(std::int64_t index, std::int64_t channel = 0) const {
    return {row(index) + channel, channels};
  }

  std::int64_t rows;
  std::int64_t channels;
  kernels::Buffer values;
};

class Linear {
 public:
  /// The inputs form `input_groups` equal groups, such as an LSTM's two directions, and the outputs
  /// form `output_groups`, such as its four gates. Each group is padded separately. If `bias` is
  /// empty, `apply` adds the product to its output instead of overwriting it.
  Linear(const Array& weight, const std::vector<float>& bias, int input_groups, int output_groups,
         const Int8& int8);
  Linear(const model::Linear& layer, const Weights& weights, const Int8& int8,
         int input_groups = 1);

  std::int64_t outputs() const;
  void apply(Rows x, std::int64_t count, Rows y) const;
  Sequence apply(const Sequence& x, kernels::Threads threads) const;

 private:
  std::variant<kernels::PackedMatrix, kernels::Int8Matrix> matrix_;
  std::vector<float> bias_;
};

class SequenceLayer {
 public:
  SequenceLayer(const model::SequenceLayer& layer, const Weights& weights, const Int8& int8);

  Sequence apply(const Sequence& x, const Packing& packing, kernels::Threads threads) const;

 private:
  struct Direction {
    Direction(const BiLstm::Direction& names, const Weights& weights, const Int8& int8);

    void apply(const Sequence& x, const Packing& packing, bool backwards, Rows outputs) const;

    Linear input;
    Linear recurrent;
  };

  Direction forwards_;
  Direction backwards_;
  Linear projection_;
};

}  // namespace crnn::model::cpu
