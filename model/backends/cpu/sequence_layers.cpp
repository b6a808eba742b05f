#include "model/backends/cpu/sequence_layers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/kernels/activations.h"
#include "model/kernels/lstm_cell.h"

namespace crnn::model::cpu {
namespace {

using std::int64_t;

constexpr int kGates = 4;
/// This many input rows stay in the cache while each panel of the weights is multiplied by them.
constexpr int64_t kRowsInCache = 8 * kernels::kRowsAtOnce;

/// Maps an index among `count` values to its position after each group is padded. Passing `count`
/// as the index gives the padded total.
int64_t padded_index(int64_t index, int64_t count, int groups) {
  const int64_t size = count / groups;
  return index / size * kernels::padded(size) + index % size;
}

/// `weight` is [outputs, inputs].
std::variant<kernels::PackedMatrix, kernels::Int8Matrix> pack(const Array& weight, int input_groups,
                                                              int output_groups, const Int8& int8) {
  const int64_t outputs = weight.shape[0];
  const int64_t inputs = weight.shape[1];
  const int64_t rows = padded_index(inputs, inputs, input_groups);
  const int64_t columns = padded_index(outputs, outputs, output_groups);
  std::vector<float> values(columns * rows);
  for (int64_t output = 0; output < outputs; ++output) {
    for (int64_t input = 0; input < inputs; input += inputs / input_groups) {
      std::copy_n(&weight.values[output * inputs + input], inputs / input_groups,
                  &values[padded_index(output, outputs, output_groups) * rows +
                          padded_index(input, inputs, input_groups)]);
    }
  }
  if (int8) return kernels::Int8Matrix(values, rows, *int8);
  return kernels::PackedMatrix(
      rows, columns, [&](int64_t row, int64_t column) { return values[column * rows + row]; });
}

std::vector<float> sum_of(const Array& a, const Array& b) {
  std::vector<float> sum(a.values.size());
  std::ranges::transform(a.values, b.values, sum.begin(), std::plus());
  return sum;
}

}  // namespace

Packing::Packing(std::span<const int> lengths) : starts_{0}, ranks_(lengths.size()) {
  std::vector<int64_t> order(lengths.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int64_t line) { return lengths[line]; });
  for (int64_t rank = std::ssize(order) - 1; rank >= 0; --rank) {
    ranks_[order[rank]] = rank;
    while (frames() < lengths[order[rank]]) starts_.push_back(rows() + rank + 1);
  }
}

Linear::Linear(const Array& weight, const std::vector<float>& bias, int input_groups,
               int output_groups, const Int8& int8)
    : matrix_(pack(weight, input_groups, output_groups, int8)),
      bias_(bias.empty() ? 0 : outputs()) {
  for (int64_t i = 0; i < std::ssize(bias); ++i) {
    bias_[padded_index(i, std::ssize(bias), output_groups)] = bias[i];
  }
}

Linear::Linear(const model::Linear& layer, const Weights& weights, const Int8& int8,
               int input_groups)
    : Linear(weights.at(layer.weight()), weights.at(layer.bias()).values, input_groups, 1, int8) {}

int64_t Linear::outputs() const {
  return std::visit([](const auto& matrix) { return matrix.columns(); }, matrix_);
}

void Linear::apply(Rows x, int64_t count, Rows y) const {
  if (const auto* matrix = std::get_if<kernels::PackedMatrix>(&matrix_)) {
    for (int64_t i = 0; i < count; ++i) std::ranges::copy(bias_, y[i]);
    matrix->add_product(x.data, x.stride, count, y.data, y.stride);
    return;
  }
  const auto& matrix = std::get<kernels::Int8Matrix>(matrix_);
  const int64_t depth = matrix.rows();
  std::vector<std::uint8_t> bytes(count * depth);
  std::vector<kernels::Quantization> quantizations(count);
  for (int64_t i = 0; i < count; ++i) {
    const std::span<const float> row(x[i], depth);
    quantizations[i] = matrix.quantization_for(row);
    kernels::quantize(row, quantizations[i], &bytes[i * depth]);
  }
  matrix.multiply({.rows = count,
                   .segment_length = depth,
                   .left = bytes.data(),
                   .left_row_stride = depth,
                   .quantization = quantizations.data(),
                   .quantization_stride = 1,
                   .addend = bias_.empty() ? y.data : bias_.data(),
                   .addend_stride = bias_.empty() ? y.stride : 0,
                   .floor = -INFINITY,
                   .result = y.data,
                   .result_stride = y.stride});
}

Sequence Linear::apply(const Sequence& x, kernels::Threads threads) const {
  Sequence y(x.rows, outputs());
  threads.run(kernels::divide_up(x.rows, kRowsInCache), [&](int64_t task) {
    const int64_t first = task * kRowsInCache;
    apply(x.from(first), std::min(kRowsInCache, x.rows - first), y.from(first));
  });
  return y;
}

SequenceLayer::Direction::Direction(const BiLstm::Direction& names, const Weights& weights,
                                    const Int8& int8)
    : input(weights.at(names.input_weight),
            sum_of(weights.at(names.input_bias), weights.at(names.recurrent_bias)), 1, kGates,
            int8),
      recurrent(weights.at(names.recurrent_weight), {}, 1, kGates, int8) {}

// The input projection is computed for a few frames at a time, so that the gates stay in the cache
// until the recurrence uses them.
void SequenceLayer::Direction::apply(const Sequence& x, const Packing& packing, bool backwards,
                                     Rows outputs) const {
  const int64_t hidden = input.outputs() / kGates;
  const int64_t frames = packing.frames();
  const int64_t lines = packing.lines_at(0);
  const int64_t frames_in_run = kernels::divide_up(kRowsInCache, lines);
  const Sequence gates(frames_in_run * lines, input.outputs());
  std::vector<float> cells(lines * hidden);
  const auto frame_at = [&](int64_t step) { return backwards ? frames - 1 - step : step; };
  for (int64_t step = 0; step < frames;) {
    const int64_t end = std::min(frames, step + frames_in_run);
    const int64_t first_row = packing.first_row(backwards ? frames - end : step);
    const int64_t end_row = packing.first_row(backwards ? frames - step : end);
    input.apply(x.from(first_row), end_row - first_row, gates.from(0));
    for (; step < end; ++step) {
      const int64_t row = packing.first_row(frame_at(step));
      const int64_t count = packing.lines_at(frame_at(step));
      const Rows own_gates = gates.from(row - first_row);
      if (step > 0) {
        // Going backwards, a shorter line may start at this frame. It has no previous output, and
        // its cell state is still zero.
        const int64_t before = frame_at(step - 1);
        recurrent.apply({outputs[packing.first_row(before)], outputs.stride},
                        std::min(count, packing.lines_at(before)), own_gates);
      }
      for (int64_t i = 0; i < count; ++i) {
        kernels::advance_lstm_cell(own_gates[i], &cells[i * hidden], outputs[row + i],
                                   static_cast<int>(hidden));
      }
    }
  }
}

SequenceLayer::SequenceLayer(const model::SequenceLayer& layer, const Weights& weights,
                             const Int8& int8)
    : forwards_(layer.lstm.direction(0), weights, int8),
      backwards_(layer.lstm.direction(1), weights, int8),
      projection_(layer.projection, weights, int8, /*input_groups=*/2) {}

Sequence SequenceLayer::apply(const Sequence& x, const Packing& packing,
                              kernels::Threads threads) const {
  const int64_t hidden = forwards_.input.outputs() / kGates;
  const Sequence outputs(x.rows, 2 * hidden);
  threads.run(2, [&](int64_t direction) {
    (direction == 0 ? forwards_ : backwards_)
        .apply(x, packing, direction == 1, outputs.from(0, direction * hidden));
  });
  return projection_.apply(outputs, threads);
}

}  // namespace crnn::model::cpu
