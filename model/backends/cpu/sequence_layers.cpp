#include "model/backends/cpu/sequence_layers.h"

#include <algorithm>

namespace crnn::model::cpu {
namespace {

using std::int64_t;

constexpr int kGates = 4;
constexpr int64_t kPadding = -1;

/// For each padded position, the index that it holds, or kPadding.
std::vector<int64_t> padded_indices(int64_t count, int groups) {
  const int64_t size = count / groups;
  std::vector<int64_t> indices(groups * kernels::padded(size), kPadding);
  for (int64_t i = 0; i < count; ++i) indices[i / size * kernels::padded(size) + i % size] = i;
  return indices;
}

/// `weight` is [outputs, inputs].
kernels::PackedMatrix pack_transposed(const Array& weight, int input_groups, int output_groups) {
  const std::vector<int64_t> outputs = padded_indices(weight.shape[0], output_groups);
  const std::vector<int64_t> inputs = padded_indices(weight.shape[1], input_groups);
  return {std::ssize(inputs), std::ssize(outputs), [&](int64_t row, int64_t column) {
            if (inputs[row] == kPadding || outputs[column] == kPadding) return 0.0F;
            return weight.values[outputs[column] * weight.shape[1] + inputs[row]];
          }};
}

std::vector<float> sum_of(const Array& a, const Array& b) {
  std::vector<float> sum(a.values.size());
  std::ranges::transform(a.values, b.values, sum.begin(), std::plus());
  return sum;
}

}  // namespace

Linear::Linear(const Array& weight, const std::vector<float>& bias, int input_groups,
               int output_groups)
    : matrix_(pack_transposed(weight, input_groups, output_groups)) {
  for (const int64_t index : padded_indices(std::ssize(bias), output_groups)) {
    bias_.push_back(index == kPadding ? 0 : bias[index]);
  }
}

Linear::Linear(const model::Linear& layer, const Weights& weights, int input_groups)
    : Linear(weights.at(layer.weight()), weights.at(layer.bias()).values, input_groups, 1) {}

Sequence Linear::apply(const Sequence& x, kernels::Threads threads) const {
  // Few enough to stay in the cache while each panel of the matrix passes over them.
  constexpr int64_t kRowsInTask = 16 * kernels::kRowsAtOnce;
  Sequence y(x.frames, x.lines, matrix_.columns());
  threads.run(kernels::divide_up(x.rows(), kRowsInTask), [&](int64_t task) {
    const int64_t first = task * kRowsInTask;
    const int64_t count = std::min(kRowsInTask, x.rows() - first);
    for (int64_t i = first; i < first + count; ++i) std::ranges::copy(bias_, y.row(i));
    matrix_.add_product(x.row(first), x.channels, count, y.row(first), y.channels);
  });
  return y;
}

SequenceLayer::Direction::Direction(const BiLstm::Direction& names, const Weights& weights)
    : input(weights.at(names.input_weight),
            sum_of(weights.at(names.input_bias), weights.at(names.recurrent_bias)), 1, kGates),
      recurrent(pack_transposed(weights.at(names.recurrent_weight), 1, kGates)) {}

SequenceLayer::SequenceLayer(const model::SequenceLayer& layer, const Weights& weights)
    : forwards_(layer.lstm.direction(0), weights),
      backwards_(layer.lstm.direction(1), weights),
      projection_(layer.projection, weights, /*input_groups=*/2) {}

Sequence SequenceLayer::apply(const Sequence& x, std::span<const int> frames,
                              kernels::Threads threads) const {
  const auto hidden = static_cast<int>(forwards_.recurrent.rows());
  const Sequence gates[] = {forwards_.input.apply(x, threads), backwards_.input.apply(x, threads)};
  const Sequence cells(x.frames, x.lines, 2 * hidden);
  const Sequence outputs(x.frames, x.lines, 2 * hidden);
  kernels::lstm_forward(
      {gates[0].row(0), gates[1].row(0)}, {&forwards_.recurrent, &backwards_.recurrent}, frames,
      {x.frames, x.lines, hidden, {gates[0].row(0), gates[1].row(0)}, cells.row(0)}, outputs.row(0),
      threads);
  return projection_.apply(outputs, threads);
}

}  // namespace crnn::model::cpu
