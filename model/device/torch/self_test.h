#pragma once

#include <array>
#include <string>
#include <vector>

#include "model/backends/backend.h"
#include "model/device/torch/facts.h"

namespace crnn::model {

struct SelfTest {
  std::string name;
  std::string failure;  ///< Empty if it passed.
};

/// Runs a tiny convolution, LSTM and CTC loss, forwards and backwards, on `device`. The first two
/// are compared with the CPU in fp64, and the loss with its closed form.
std::vector<SelfTest> run_self_tests(const std::string& device);

/// Tests a card's convolution and then its LSTM in bf16 or fp16. cuDNN chooses an LSTM's algorithm
/// by its type and size, so the test uses the sizes of the built-in networks.
std::array<SelfTest, 2> run_16_bit_self_tests(const std::string& device, Precision precision);

/// The precision in which `card` trains fastest.
Precision fastest_precision(const Card& card);

}  // namespace crnn::model
