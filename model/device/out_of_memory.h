#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace crnn::model {

/// Runs `work`. If host or GPU memory runs out, throws an error whose message ends with the advice
/// that `remedy()` returns.
auto explaining_out_of_memory(auto work, auto remedy) {
  try {
    return work();
  } catch (const std::exception& error) {
    // LibTorch, cuDNN, cuBLAS and oneDNN have no exception type in common for this.
    const std::string_view message = error.what();
    for (const char* sign : {"out of memory", "can't allocate memory", "_ALLOC_FAILED",
                             "ALLOCATION_FAILED", "std::bad_alloc"}) {
      if (message.find(sign) == std::string_view::npos) continue;
      throw std::runtime_error("out of memory" + remedy());
    }
    throw;
  }
}

}  // namespace crnn::model
