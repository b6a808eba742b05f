#pragma once

// One frame of one line of an LSTM. `hidden` is a multiple of 16, and `gates` are 4 x `hidden`
// values in PyTorch's order: input, forget, candidate, output.

namespace crnn::model::kernels {

/// Activates `gates` in place, and writes the frame's `cell` and `output`.
void lstm_cell(float* gates, const float* previous_cell, float* cell, float* output, int hidden);

/// Like `lstm_cell`, for inference. It keeps nothing for the backward pass, and updates `cell` in
/// place.
void advance_lstm_cell(const float* gates, float* cell, float* output, int hidden);

/// Writes the gradient for the gates before their activation. `cell_gradient` holds the gradient
/// for this frame's cell, and is replaced by that for the previous frame's.
void lstm_cell_backward(const float* gates, const float* previous_cell, const float* cell,
                        const float* output_gradient, float* cell_gradient, float* gate_gradients,
                        int hidden);

}  // namespace crnn::model::kernels
