#pragma once

#include "model/families/network.h"
#include "model/kernels/lstm.h"

// The layers after the convolutions. Their weights are padded with zeros to whole panels, so that
// one kernel serves every size.

namespace crnn::model::cpu {

/// Uninitialised values [frames, lines, channels].
struct Sequence {
  Sequence(std::int64_t frame_count, std::int64_t line_count, std::int64_t channel_count)
      : frames(frame_count),
        lines(line_count),
        channels(channel_count),
        values(rows() * channels) {}

  std::int64_t rows() const { return frames * lines; }
  float* row(std::int64_t index) const { return values.data() + index * channels; }

  std::int64_t frames;
  std::int64_t lines;
  std::int64_t channels;
  kernels::Buffer values;
};

class Linear {
 public:
  /// The inputs come in `input_groups` equal groups, and the outputs in `output_groups`, as an
  /// LSTM's directions and gates do. Each group is padded by itself.
  Linear(const Array& weight, const std::vector<float>& bias, int input_groups, int output_groups);
  Linear(const model::Linear& layer, const Weights& weights, int input_groups = 1);

  Sequence apply(const Sequence& x, kernels::Threads threads) const;

 private:
  kernels::PackedMatrix matrix_;
  std::vector<float> bias_;
};

class SequenceLayer {
 public:
  SequenceLayer(const model::SequenceLayer& layer, const Weights& weights);

  /// `frames` [lines] are the lines' lengths.
  Sequence apply(const Sequence& x, std::span<const int> frames, kernels::Threads threads) const;

 private:
  struct Direction {
    Direction(const BiLstm::Direction& names, const Weights& weights);

    Linear input;
    kernels::PackedMatrix recurrent;
  };

  Direction forwards_;
  Direction backwards_;
  Linear projection_;
};

}  // namespace crnn::model::cpu
