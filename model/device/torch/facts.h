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
  int driver = 0;  ///< The newest CUDA version that the driver supports.
  long libtorch_cudnn = 0;
  long cudnn = 0;  ///< The version that is loaded at run time.
  CompiledFor kernels;
  CompiledFor libtorch_kernels;

  bool nvidia_hardware = false;
  std::optional<std::string> visible_devices;  ///< CUDA_VISIBLE_DEVICES
  std::string cuda_error;                      ///< CUDA's error, if listing the cards failed.
  std::vector<Card> cards;

  std::string load_error = {};  ///< Why load_cuda_libtorch() failed, if it was called and did.
  /// How to get a build with CUDA, if this one is from the Python package.
  std::optional<std::string> rebuild = {};
  /// The folder of LD_LIBRARY_PATH that has the driver, as on Colab and in some containers.
  std::optional<std::string> driver_folder = {};
};

/// Loads LibTorch's CUDA libraries, if this build has them, which takes half a second and 300 MB.
/// Call it before any other use of LibTorch, which checks for CUDA support only once.
void load_cuda_libtorch();

/// Whether NVIDIA's driver is installed.
bool has_cuda_driver();

Facts gather_facts();

/// Parses CMake's `75-real 90-virtual 120`, or nvcc's `code=sm_75;code=compute_90`.
CompiledFor parse_architectures(const std::string& text);

}  // namespace crnn::model
