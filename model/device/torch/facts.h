#pragma once

#include <optional>
#include <string>
#include <vector>

namespace crnn::model {

/// CUDA's versions are 1000 x major + 10 x minor, and cuDNN's 10000 x major + 100 x minor + patch.
/// 0 is none. Architectures are compute capabilities, 86 for sm_86.
struct Card {
  std::string name;
  int architecture = 0;
  long memory_mb = 0;
};

/// What a library's kernels were compiled to. Both lists are empty if that is unknown.
struct CompiledFor {
  std::vector<int> machine_code;
  std::vector<int> ptx;
};

/// All that the diagnosis knows of the build and the machine.
struct Facts {
  std::string libtorch;
  int toolkit = 0;  ///< The CUDA that crnn was compiled with.
  int libtorch_toolkit = 0;
  int runtime = 0;
  int driver = 0;  ///< The newest CUDA that it supports.
  long libtorch_cudnn = 0;
  long cudnn = 0;  ///< As loaded.
  CompiledFor kernels;
  CompiledFor libtorch_kernels;

  bool nvidia_hardware = false;
  std::optional<std::string> visible_devices;  ///< CUDA_VISIBLE_DEVICES
  std::string cuda_error;                      ///< From listing the cards.
  std::vector<Card> cards;

  std::string load_error = {};  ///< Why load_cuda_libtorch() failed, if it was called and did.
  /// The folder of LD_LIBRARY_PATH that has the driver, as on Colab and in some containers.
  std::optional<std::string> driver_folder = {};
};

/// Loads LibTorch's CUDA half, which takes half a second and 300 MB, if this build has one. It must
/// come before any other use of LibTorch, which looks for that half only once.
void load_cuda_libtorch();

/// Whether NVIDIA's driver is installed.
bool has_cuda_driver();

Facts gather_facts();

/// Reads `75-real 90-virtual 120`, as CMake writes it, or `code=sm_75;code=compute_90`, as nvcc.
CompiledFor parse_architectures(const std::string& text);

}  // namespace crnn::model
