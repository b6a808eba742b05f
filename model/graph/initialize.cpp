#include "model/graph/initialize.h"

#include <cmath>
#include <numeric>
#include <random>

namespace crnn::model {
namespace {

/// A matrix's standard deviation, times the square root of its fan-in.
double gain_of(Role role) {
  if (role == Role::convolution || role == Role::lstm_input) return 1;
  // An LSTM's output is about half the size of its input.
  return role == Role::projection ? 2 : 0.5;
}

}  // namespace

Weights initial_weights(const Network& network, std::span<const double> class_counts,
                        std::uint64_t seed) {
  std::mt19937_64 generator(seed);
  Weights weights;
  for (const auto& [name, info] : list_tensors(network)) {
    const bool is_scale = info.role == Role::norm_scale || info.role == Role::running_variance;
    Array& array = weights[name] = filled(info.shape, is_scale ? 1 : 0);
    if (info.shape.size() == 1) continue;
    const double fan_in = static_cast<double>(array.values.size()) / info.shape.front();
    const double bound = gain_of(info.role) * std::sqrt(3 / fan_in);
    for (float& value : array.values) {
      value = bound * (static_cast<double>(generator()) * 0x1p-63 - 1);
    }
  }
  const int classes = network.head.outputs;
  const double total = std::accumulate(class_counts.begin(), class_counts.end(), 0.0);
  for (int c = 0; c < classes; ++c) {
    weights.at(network.head.bias()).values[c] = std::log((class_counts[c] + 1) / (total + classes));
  }
  return weights;
}

}  // namespace crnn::model
