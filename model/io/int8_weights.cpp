#include "model/io/int8_weights.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "data/system/input_error.h"

namespace crnn::model {

Weights quantize_weights(Weights weights, const Network& network) {
  const std::string sees_image = network.features.convolutions().front()->name + ".weight";
  for (auto& [name, info] : list_tensors(network)) {
    if (info.shape.size() < 2 || name == sees_image) continue;
    std::vector<float>& values = weights.at(name).values;
    Array& scales = weights[name + kScaleSuffix] = {{info.shape.front()}, {}};
    const std::size_t count = values.size() / info.shape.front();
    for (std::size_t first = 0; first < values.size(); first += count) {
      const std::span<float> row(&values[first], count);
      const float step =
          std::abs(std::ranges::max(row, {}, [](float v) { return std::abs(v); })) / 127;
      const float scale = scales.values.emplace_back(std::isnormal(step) ? step : 1);
      for (float& value : row) value = static_cast<float>(std::lrint(value / scale));
    }
  }
  return weights;
}

Weights dequantize_weights(Weights weights, const std::string& source) {
  for (auto& [name, array] : weights) {
    const auto scales = weights.extract(name + kScaleSuffix);
    if (scales.empty()) continue;
    if (array.values.empty() || array.shape.empty() ||
        scales.mapped().shape != Shape{array.shape.front()}) {
      throw InputError(source + ": the scales of '" + name + "' do not fit it",
                       "the file is damaged; export it again");
    }
    auto value = array.values.begin();
    const std::size_t count = array.values.size() / array.shape.front();
    for (const float scale : scales.mapped().values) {
      value = std::transform(value, value + count, value, [scale](float v) { return v * scale; });
    }
  }
  return weights;
}

}  // namespace crnn::model
