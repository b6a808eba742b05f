#pragma once

#include <string>
#include <vector>

namespace crnn::app {

struct SelfTest {
  std::string name;
  std::string failure;  ///< Empty if it passed.
};

/// Runs a tiny convolution, LSTM and CTC loss, forwards and backwards, on `device`. The first two
/// are compared with the CPU in fp64, and the loss with its closed form.
std::vector<SelfTest> run_self_tests(const std::string& device);

}  // namespace crnn::app
