#include "model/network/scaffold.h"

#include <cmath>

namespace crnn {

std::string scaffold_norm_name(const ConvUnit& unit) {
  return unit.conv + ".scaffold";
}

void add_scaffold_norms(Weights& weights, const Architecture& architecture) {
  for (const Block& block : feature_blocks(architecture)) {
    for (const ConvUnit& unit : block.units) {
      if (!unit.norm.empty()) continue;
      const std::string name = scaffold_norm_name(unit);
      weights[name + ".bias"] = weights.extract(unit.conv + ".bias").mapped();
      weights[name + ".log_scale"] = filled({unit.outputs}, 0);
      weights[name + ".running_mean"] = filled({unit.outputs}, 0);
      weights[name + ".running_var"] = filled({unit.outputs}, 1);
    }
  }
}

void add_auxiliary_head(Weights& weights, const Architecture& architecture) {
  const std::string name = kAuxiliaryHead;
  weights[name + ".weight"] = filled({architecture.classes, architecture.channels}, 0);
  weights[name + ".bias"] = weights.at("Prediction.bias");
}

Weights remove_scaffold(Weights weights, const Architecture& architecture) {
  for (const Block& block : feature_blocks(architecture)) {
    for (const ConvUnit& unit : block.units) {
      const std::string name = scaffold_norm_name(unit);
      if (!weights.contains(name + ".bias")) continue;
      const auto norm = [&](const char* kind) { return weights.at(name + kind).values.data(); };
      std::vector<float>& kernel = weights.at(unit.conv + ".weight").values;
      const std::size_t per_output = kernel.size() / unit.outputs;
      Array bias = weights.at(name + ".bias");
      for (int c = 0; c < unit.outputs; ++c) {
        const double scale = std::exp(norm(".log_scale")[c]) /
                             std::sqrt(norm(".running_var")[c] + kBatchNormEpsilon);
        for (std::size_t i = 0; i < per_output; ++i) kernel[c * per_output + i] *= scale;
        bias.values[c] -= norm(".running_mean")[c] * scale;
      }
      weights[unit.conv + ".bias"] = std::move(bias);
    }
  }
  std::erase_if(weights, [](const auto& entry) {
    return entry.first.find("scaffold.") != std::string::npos;
  });
  return weights;
}

void check_scaffolded_weights(const Weights& weights, const Architecture& architecture,
                              const std::string& source) {
  Weights expected;
  for (const auto& [name, shape] : tensor_shapes(architecture)) expected[name] = filled(shape, 0);
  if (weights.contains(std::string(kAuxiliaryHead) + ".bias"))
    add_auxiliary_head(expected, architecture);
  if (weights.contains(scaffold_norm_name(feature_blocks(architecture)[0].units[0]) + ".bias")) {
    add_scaffold_norms(expected, architecture);
  }
  std::map<std::string, Shape> shapes;
  for (const auto& [name, array] : expected) shapes[name] = array.shape;
  check_weights(weights, shapes, source);
}

}  // namespace crnn
