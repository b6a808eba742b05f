#pragma once

#include <array>
#include <span>

#include "model/kernels/packed_matrix.h"
#include "model/kernels/threads.h"

// The recurrent part of a bidirectional LSTM. oneDNN's LSTM synchronises its threads at every
// frame, repeats its setup for every shape, and cannot take lines of different lengths. Here each
// thread runs one direction of a few lines on its own.

namespace crnn::model::kernels {

template <typename T>
using BothDirections = std::array<T, 2>;

struct LstmBuffers {
  std::int64_t frames;
  std::int64_t lines;
  int hidden;                    ///< A multiple of kPanel.
  BothDirections<float*> gates;  ///< [frames, lines, 4 x hidden]: input, forget, candidate, output
  float* cells;                  ///< [frames, lines, 2 x hidden]
};

/// `inputs` are what the layer's input adds to the gates, and may be `buffers.gates` themselves.
/// `recurrent` are [hidden, 4 x hidden]. Fills `buffers`, and `outputs` [frames, lines, 2 x hidden]
/// with zeros past each line's `lengths`.
void lstm_forward(BothDirections<const float*> inputs,
                  BothDirections<const PackedMatrix*> recurrent, std::span<const int> lengths,
                  const LstmBuffers& buffers, float* outputs, Threads threads);

/// `recurrent` are [4 x hidden, hidden]. Overwrites `output_gradients`, and writes the gradients
/// for `inputs`.
void lstm_backward(BothDirections<const PackedMatrix*> recurrent, const LstmBuffers& buffers,
                   float* output_gradients, BothDirections<float*> input_gradients,
                   Threads threads);

}  // namespace crnn::model::kernels
