#pragma once

// One frame of one line of an LSTM. `hidden` is a multiple of 16, and `gates` are 4 x `hidden`
// values in PyTorch's order: input, forget, candidate, output.

namespace crnn::cpu {

/// Activates `gates` in place, and writes the frame's `cell` and `output`.
void step_cell(float* gates, const float* cell_before, float* cell, float* output, int hidden);

/// Writes the gradient for the gates before their activation. `cell_gradient` comes as the later
/// frame left it, and is left for the earlier one.
void step_cell_back(const float* gates, const float* cell_before, const float* cell,
                    const float* output_gradient, float* cell_gradient, float* gate_gradients,
                    int hidden);

}  // namespace crnn::cpu
