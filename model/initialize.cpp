#include "model/initialize.h"

#include <cmath>
#include <numeric>
#include <random>

namespace crnn {
namespace {

/// A matrix's standard deviation, times the square root of its fan-in.
double gain_of(const std::string& name) {
  if (name.find(".rnn.weight_ih") != std::string::npos) return 1;
  // An LSTM's output is about half the size of its input.
  if (name.ends_with(".linear.weight")) return 2;
  if (name.starts_with("FeatureExtraction")) return 1;
  return 0.5;
}

}  // namespace

Weights initial_weights(const Architecture& architecture, std::span<const double> class_counts,
                        std::uint64_t seed) {
  std::mt19937_64 generator(seed);
  Weights weights;
  for (const auto& [name, shape] : tensor_shapes(architecture)) {
    const bool is_scale = name.ends_with(".weight") || name.ends_with(".running_var");
    Array& array = weights[name] = filled(shape, is_scale ? 1 : 0);
    if (shape.size() == 1) continue;
    const double fan_in = static_cast<double>(array.values.size()) / shape.front();
    const double bound = gain_of(name) * std::sqrt(3 / fan_in);
    for (float& value : array.values)
      value = bound * (static_cast<double>(generator()) * 0x1p-63 - 1);
  }
  const double total = std::accumulate(class_counts.begin(), class_counts.end(), 0.0);
  for (int c = 0; c < architecture.classes; ++c) {
    weights.at("Prediction.bias").values[c] =
        std::log((class_counts[c] + 1) / (total + architecture.classes));
  }
  return weights;
}

}  // namespace crnn
