#include "model/kernels/lstm.h"

#include <algorithm>
#include <vector>

#include "model/kernels/lstm_cell.h"

namespace crnn::model::kernels {
namespace {

using std::int64_t;

/// What one thread does: some lines, in one direction.
struct Pass {
  const LstmBuffers& buffers;
  int direction;
  int64_t first_line;
  int64_t lines;

  int64_t frame(int64_t step) const { return direction == 0 ? step : buffers.frames - 1 - step; }
  int64_t row(int64_t step, int64_t line) const {
    return frame(step) * buffers.lines + first_line + line;
  }
  /// The place of a line's gates in a buffer of this direction.
  int64_t gates_at(int64_t step, int64_t line) const {
    return row(step, line) * 4 * buffers.hidden;
  }
  /// The place of its cell or output in a buffer that has the two directions side by side.
  int64_t state_at(int64_t step, int64_t line) const {
    return (2 * row(step, line) + direction) * buffers.hidden;
  }
};

void for_each_pass(const LstmBuffers& buffers, Threads threads, const auto& work) {
  // With fewer than two lines, a thread would only wait for the weights to load.
  const int64_t groups =
      std::max<int64_t>(1, std::min<int64_t>(threads.available(), buffers.lines) / 2);
  threads.run(2 * groups, [&](int64_t task) {
    const int64_t first = task / 2 * buffers.lines / groups;
    const int64_t end = (task / 2 + 1) * buffers.lines / groups;
    work(Pass{buffers, static_cast<int>(task % 2), first, end - first});
  });
}

}  // namespace

void lstm_forward(BothDirections<const float*> inputs,
                  BothDirections<const PackedMatrix*> recurrent, std::span<const int> lengths,
                  const LstmBuffers& buffers, float* outputs, Threads threads) {
  const int hidden = buffers.hidden;
  const std::vector<float> zeros(hidden);
  for_each_pass(buffers, threads, [&](const Pass& pass) {
    const float* const input = inputs[pass.direction];
    float* const gates = buffers.gates[pass.direction];
    for (int64_t step = 0; step < buffers.frames; ++step) {
      const int64_t first_gate = pass.gates_at(step, 0);
      if (input != gates) {
        std::copy_n(input + first_gate, pass.lines * 4 * hidden, gates + first_gate);
      }
      if (step > 0) {
        recurrent[pass.direction]->add_product(outputs + pass.state_at(step - 1, 0), 2 * hidden,
                                               pass.lines, gates + first_gate, 4 * hidden);
      }
      for (int64_t line = 0; line < pass.lines; ++line) {
        float* const own_gates = gates + pass.gates_at(step, line);
        float* const cell = buffers.cells + pass.state_at(step, line);
        float* const output = outputs + pass.state_at(step, line);
        if (pass.frame(step) < lengths[pass.first_line + line]) {
          const float* previous_cell =
              step > 0 ? buffers.cells + pass.state_at(step - 1, line) : zeros.data();
          lstm_cell(own_gates, previous_cell, cell, output, hidden);
          continue;
        }
        // The reverse direction thus starts at the line's end, and zero gates pass no gradient.
        std::fill_n(own_gates, 4 * hidden, 0.0F);
        std::fill_n(cell, hidden, 0.0F);
        std::fill_n(output, hidden, 0.0F);
      }
    }
  });
}

void lstm_backward(BothDirections<const PackedMatrix*> recurrent, const LstmBuffers& buffers,
                   float* output_gradients, BothDirections<float*> input_gradients,
                   Threads threads) {
  const int hidden = buffers.hidden;
  const std::vector<float> zeros(hidden);
  for_each_pass(buffers, threads, [&](const Pass& pass) {
    float* const gate_gradients = input_gradients[pass.direction];
    std::vector<float> cell_gradients(pass.lines * hidden);
    for (int64_t step = buffers.frames - 1; step >= 0; --step) {
      for (int64_t line = 0; line < pass.lines; ++line) {
        const int64_t gates = pass.gates_at(step, line);
        const int64_t state = pass.state_at(step, line);
        const float* previous_cell =
            step > 0 ? buffers.cells + pass.state_at(step - 1, line) : zeros.data();
        lstm_cell_backward(buffers.gates[pass.direction] + gates, previous_cell,
                           buffers.cells + state, output_gradients + state,
                           &cell_gradients[line * hidden], gate_gradients + gates, hidden);
      }
      if (step == 0) break;
      recurrent[pass.direction]->add_product(
          gate_gradients + pass.gates_at(step, 0), 4 * hidden, pass.lines,
          output_gradients + pass.state_at(step - 1, 0), 2 * hidden);
    }
  });
}

}  // namespace crnn::model::kernels
