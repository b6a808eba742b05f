#include <cmath>

#include <gtest/gtest.h>

#include "model/io/safetensors.h"
#include "model/kernels/activations.h"
#include "model/kernels/int8_matrix.h"
#include "tests/support/random_weights.h"

namespace crnn::model {
namespace {

// With whole numbers that span their ranges, nothing is rounded, so the sums must be exact.
TEST(Int8, EveryKernelMultipliesExactly) {
  data::Random random{1};
  for (const kernels::Int8Kernel& kernel : kernels::int8_kernels()) {
    for (int trial = 0; trial < 60; ++trial) {
      const std::int64_t rows = 1 + trial % 15;
      const std::int64_t columns = 16 * (1 + trial % 7);
      const std::int64_t depth = 16 * (1 + trial % 4);
      const auto extreme_or_any = [&](int least, int most) {
        return static_cast<float>(
            random.chance(0.5) ? most : least + static_cast<int>(random.below(most - least)));
      };
      std::vector<float> weights(columns * depth);
      for (std::size_t i = 0; i < weights.size(); ++i)
        weights[i] = i % depth == 0 ? -127 : extreme_or_any(-127, 127);
      const int least = trial % 2 == 0 ? 0 : -40;
      const int most = kernel.largest_input + (least < 0 ? least - 1 : 0);
      std::vector<float> inputs(rows * depth);
      for (float& input : inputs) input = extreme_or_any(least, most);
      inputs.front() = static_cast<float>(least);

      const kernels::Int8Matrix matrix(weights, depth, kernel);
      const kernels::Quantization quantization = matrix.quantization_for(inputs);
      std::vector<std::uint8_t> bytes(inputs.size());
      kernels::quantize(inputs, quantization, bytes.data());
      const std::vector<float> bias(columns, 0.5F);
      std::vector<float> result(rows * columns, NAN);
      matrix.multiply({.rows = rows,
                       .segments = 2,
                       .segment_length = depth / 2,
                       .left = bytes.data(),
                       .left_row_stride = depth,
                       .left_segment_stride = depth / 2,
                       .quantization = &quantization,
                       .addend = bias.data(),
                       .floor = -1000,
                       .result = result.data(),
                       .result_stride = columns});
      for (std::int64_t i = 0; i < rows * columns; ++i) {
        double sum = 0.5;
        for (std::int64_t k = 0; k < depth; ++k)
          sum += inputs[i / columns * depth + k] * weights[i % columns * depth + k];
        ASSERT_EQ(result[i], std::max(sum, -1000.0)) << kernel.name << ", trial " << trial;
      }
    }
  }
}

TEST(Int8, AFileIsAQuarterOfTheSizeAndSurvivesASecondExport) {
  const Architecture architecture{{}, 1, 128, 128, 3};
  Model model{{architecture, data::Charset(U"ab"), {}, {}},
              random_weights(network_of(architecture)),
              Calibration{{0.5, 2, -1}, 0.25}};
  const std::size_t fp32_size = encode_model(model).size();
  model.int8 = true;
  const std::string file = encode_model(model);
  EXPECT_LT(file.size(), 0.27 * fp32_size);
  const Model opened = parse_model(file, "file");
  EXPECT_TRUE(opened.int8 && opened.calibration == model.calibration && opened.spec == model.spec);
  const Model again = parse_model(encode_model(opened), "again");
  for (const auto& [name, array] : model.weights) {
    const float largest =
        std::abs(std::ranges::max(array.values, {}, [](float v) { return std::abs(v); }));
    for (std::size_t i = 0; i < array.values.size(); ++i) {
      ASSERT_NEAR(opened.weights.at(name).values[i], array.values[i], largest / 253) << name;
      ASSERT_NEAR(again.weights.at(name).values[i], opened.weights.at(name).values[i],
                  largest * 1e-6)
          << name;
    }
  }
}

}  // namespace
}  // namespace crnn::model
