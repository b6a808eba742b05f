#include "model/device/torch/facts.h"

#include <array>
#include <climits>
#include <cstdlib>
#include <filesystem>

#include <ATen/detail/CUDAHooksInterface.h>
#include <dlfcn.h>
#include <torch/version.h>
#ifdef CRNN_CUDA
#include <cuda_runtime_api.h>
#endif

#include "model/device/hardware.h"
#include "model/device/torch/library_paths.h"

namespace crnn::model {
namespace fs = std::filesystem;
namespace {

/// The error from `load_cuda_libtorch`. It is stored because `dlerror` reports it only once, and
/// repeating the load would be slow.
std::string& load_error() {
  static std::string error;
  return error;
}

#ifdef CRNN_CUDA
/// Where the loader found LibTorch. An installed copy may have been moved since it was built.
fs::path torch_libraries() {
  void* c10 = dlopen("libc10.so", RTLD_LAZY | RTLD_NOLOAD);
  std::array<char, PATH_MAX> folder{};
  if (c10 != nullptr) dlinfo(c10, RTLD_DI_ORIGIN, folder.data());
  std::error_code error;
  return fs::canonical(folder.data(), error);
}

void ask_cuda(Facts& facts) {
  facts.toolkit = CUDART_VERSION;
  facts.kernels = parse_architectures(CRNN_CUDA_ARCHITECTURES);
  cudaDriverGetVersion(&facts.driver);
  cudaRuntimeGetVersion(&facts.runtime);
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  for (int i = 0; status == cudaSuccess && i < count; ++i) {
    cudaDeviceProp card{};
    status = cudaGetDeviceProperties(&card, i);
    if (status != cudaSuccess) break;
    facts.cards.push_back(
        {card.name, 10 * card.major + card.minor, static_cast<long>(card.totalGlobalMem >> 20)});
  }
  if (status != cudaSuccess) facts.cuda_error = cudaGetErrorString(status);
}

void ask_libtorch(Facts& facts) {
  const at::CUDAHooksInterface& hooks = at::detail::getCUDAHooks();
  if (!hooks.hasCUDART()) return;
  facts.libtorch_toolkit = static_cast<int>(hooks.versionCUDART());
  if (hooks.hasCuDNN()) facts.libtorch_cudnn = hooks.versionCuDNN();
  if (void* version = dlsym(RTLD_DEFAULT, "cudnnGetVersion")) {
    facts.cudnn = static_cast<long>(reinterpret_cast<std::size_t (*)()>(version)());
  }
  if (!facts.cards.empty()) facts.libtorch_kernels = parse_architectures(hooks.showConfig());
}
#endif

}  // namespace

void load_cuda_libtorch() {
#ifdef CRNN_CUDA
  for (const fs::path& library : libraries_to_preload(torch_libraries(), CUDART_VERSION / 1000)) {
    if (dlopen(library.c_str(), RTLD_NOW) == nullptr) load_error() = dlerror();
  }
  // RTLD_NOW reports a missing function here, instead of ending the run at its first call.
  if (dlopen("libtorch_cuda.so", RTLD_NOW | RTLD_GLOBAL) == nullptr) load_error() = dlerror();
#endif
}

bool has_cuda_driver() {
  int version = 0;
#ifdef CRNN_CUDA
  cudaDriverGetVersion(&version);
#endif
  return version != 0;
}

Facts gather_facts() {
  Facts facts;
  facts.libtorch = TORCH_VERSION;
  facts.nvidia_hardware = has_nvidia_hardware();
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) facts.visible_devices = visible;
  if (const char* path = std::getenv("LD_LIBRARY_PATH")) {
    facts.driver_folder = driver_folder_in(path);
  }
  if (const char* rebuild = std::getenv("CRNN_REBUILD")) facts.rebuild = rebuild;
  facts.load_error = load_error();
#ifdef CRNN_CUDA
  ask_cuda(facts);
  ask_libtorch(facts);
#endif
  return facts;
}

}  // namespace crnn::model
