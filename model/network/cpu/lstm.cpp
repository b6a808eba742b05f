#include "model/network/cpu/lstm.h"

#include <algorithm>

#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/linear.h>
#include <torch/csrc/autograd/custom_function.h>

#include "model/network/cpu/lstm_cell.h"
#include "model/network/cpu/product.h"
#include "model/network/cpu/tasks.h"

namespace crnn::cpu {
namespace {

using std::int64_t;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// The values of each frame and line of a tensor [frames, lines, values].
struct Rows {
  float* data;
  int64_t frame_stride;
  int64_t line_stride;

  explicit Rows(const at::Tensor& tensor)
      : data(tensor.data_ptr<float>()),
        frame_stride(tensor.stride(0)),
        line_stride(tensor.stride(1)) {}

  float* operator()(int64_t frame, int64_t line) const {
    return data + frame * frame_stride + line * line_stride;
  }
};

/// What one thread does: some lines, in one direction.
struct Pass {
  int direction;
  int64_t first_line;
  int64_t lines;
  int64_t frames;

  int64_t frame(int64_t step) const { return direction == 0 ? step : frames - 1 - step; }
  /// Its lines of a tensor of its direction.
  Rows of(const at::Tensor& tensor) const { return Rows(tensor.narrow(1, first_line, lines)); }
  /// The same of one that has the two directions side by side.
  Rows half_of(const at::Tensor& tensor) const { return of(tensor.chunk(2, 2)[direction]); }
};

void for_each_pass(const at::Tensor& sequence, const std::function<void(const Pass&)>& work) {
  const int64_t lines = sequence.size(1);
  // With fewer than two lines, a thread would only wait for the weights to load.
  const int64_t groups = std::max<int64_t>(1, std::min<int64_t>(task_threads(), lines) / 2);
  run_tasks(2 * groups, [&](int64_t task) {
    const int64_t first = task / 2 * lines / groups;
    const int64_t end = (task / 2 + 1) * lines / groups;
    work({static_cast<int>(task % 2), first, end - first, sequence.size(0)});
  });
}

at::Tensor in_panels(const at::Tensor& matrix) {
  return matrix.unflatten(1, {-1, kPanel}).transpose(0, 1).contiguous();
}

/// to += from x matrix, for the lines of a pass.
void add_product(float* to, int64_t to_stride, const float* from, int64_t from_stride,
                 const at::Tensor& panels, int64_t lines) {
  multiply({.rows = lines,
            .columns = panels.size(0) * kPanel,
            .depth = panels.size(1),
            .left = from,
            .left_row_stride = from_stride,
            .right = Panels::packed(panels.const_data_ptr<float>(), panels.size(1)),
            .result = to,
            .result_stride = to_stride,
            .add = true});
}

/// The part that runs frame by frame. `inputs` [frames, lines, 4 x hidden] are what x adds to the
/// gates of each direction, and `weights` [4 x hidden, hidden] give what the last output adds.
struct Recurrence : torch::autograd::Function<Recurrence> {
  static at::Tensor forward(AutogradContext* context, at::TensorList inputs, at::TensorList weights,
                            const std::vector<int>& frames) {
    const int hidden = static_cast<int>(weights[0].size(1));
    const at::Tensor all_gates[] = {at::empty_like(inputs[0]), at::empty_like(inputs[1])};
    at::Tensor all_outputs = at::empty({inputs[0].size(0), inputs[0].size(1), 2 * hidden});
    const at::Tensor all_cells = at::empty_like(all_outputs);
    const std::vector<float> zeros(hidden);

    for_each_pass(all_outputs, [&](const Pass& pass) {
      const at::Tensor panels = in_panels(weights[pass.direction].t());
      const Rows added = pass.of(inputs[pass.direction]);
      const Rows gates = pass.of(all_gates[pass.direction]);
      const Rows cells = pass.half_of(all_cells);
      const Rows outputs = pass.half_of(all_outputs);
      for (int64_t step = 0; step < pass.frames; ++step) {
        const int64_t now = pass.frame(step);
        const int64_t before = pass.frame(step - 1);
        std::copy_n(added(now, 0), pass.lines * 4 * hidden, gates(now, 0));
        if (step > 0) {
          add_product(gates(now, 0), gates.line_stride, outputs(before, 0), outputs.line_stride,
                      panels, pass.lines);
        }
        for (int64_t line = 0; line < pass.lines; ++line) {
          if (now < frames[pass.first_line + line]) {
            step_cell(gates(now, line), step > 0 ? cells(before, line) : zeros.data(),
                      cells(now, line), outputs(now, line), hidden);
            continue;
          }
          // The reverse direction thus starts at the line's end, and shut gates pass no gradient.
          std::fill_n(gates(now, line), 4 * hidden, 0.0F);
          std::fill_n(cells(now, line), hidden, 0.0F);
          std::fill_n(outputs(now, line), hidden, 0.0F);
        }
      }
    });
    context->save_for_backward(
        {all_gates[0], all_gates[1], weights[0], weights[1], all_cells, all_outputs});
    return all_outputs;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const int hidden = static_cast<int>(saved[2].size(1));
    const at::Tensor of_outputs = gradients[0].clone(at::MemoryFormat::Contiguous);
    variable_list result = {at::empty_like(saved[0]), at::empty_like(saved[1]), {}, {}, {}};
    const std::vector<float> zeros(hidden);

    for_each_pass(of_outputs, [&](const Pass& pass) {
      const at::Tensor panels = in_panels(saved[2 + pass.direction]);
      const Rows gates = pass.of(saved[pass.direction]);
      const Rows cells = pass.half_of(saved[4]);
      const Rows of_output = pass.half_of(of_outputs);
      const Rows of_gates = pass.of(result[pass.direction]);
      std::vector<float> of_cells(pass.lines * hidden);
      for (int64_t step = pass.frames - 1; step >= 0; --step) {
        const int64_t now = pass.frame(step);
        const int64_t before = pass.frame(step - 1);
        for (int64_t line = 0; line < pass.lines; ++line) {
          step_cell_back(gates(now, line), step > 0 ? cells(before, line) : zeros.data(),
                         cells(now, line), of_output(now, line), &of_cells[line * hidden],
                         of_gates(now, line), hidden);
        }
        if (step == 0) break;
        add_product(of_output(before, 0), of_output.line_stride, of_gates(now, 0),
                    of_gates.line_stride, panels, pass.lines);
      }
    });

    const int64_t steps = of_outputs.size(0) - 1;
    for (const int direction : {0, 1}) {
      const at::Tensor earlier = saved[5].chunk(2, 2)[direction].narrow(0, direction, steps);
      const at::Tensor later = result[direction].narrow(0, 1 - direction, steps);
      result[2 + direction] = later.flatten(0, 1).t().mm(earlier.flatten(0, 1));
    }
    return result;
  }
};

}  // namespace

bool lstm_suits(const at::Tensor& x, std::int64_t hidden) {
  return x.is_cpu() && x.scalar_type() == at::kFloat && hidden % kPanel == 0;
}

at::Tensor bidirectional_lstm(const at::Tensor& x, std::span<const at::Tensor> parameters,
                              const std::vector<int>& frames, at::ScalarType precision) {
  const at::Tensor rounded = x.to(precision);
  std::vector<at::Tensor> inputs;
  std::vector<at::Tensor> weights;
  for (const auto direction : {parameters.first(4), parameters.last(4)}) {
    const at::Tensor bias = direction[2].add(direction[3]);
    const at::Tensor added = at::linear(rounded, direction[0].to(precision), bias.to(precision));
    inputs.push_back(added.to(at::kFloat).contiguous());
    weights.push_back(direction[1]);
  }
  return Recurrence::apply(at::TensorList(inputs), at::TensorList(weights), frames);
}

}  // namespace crnn::cpu
