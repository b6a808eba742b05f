#pragma once

#include <filesystem>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

namespace crnn::model {

/// The libraries from NVIDIA's pip wheels that must be loaded first, in order. Other libraries ask
/// for them by bare name and could get the wrong copy or none: cuDNN, cuBLAS and cuSPARSE search
/// LD_LIBRARY_PATH before the wheels, and CUDA 13's NVRTC never looks in the wheels for its
/// built-ins. The dynamic loader always reuses a library that is already loaded.
///
/// The list is empty unless `torch_libraries` is a wheel's `torch/lib`.
inline std::vector<std::filesystem::path> libraries_to_preload(
    const std::filesystem::path& torch_libraries, int cuda_major) {
  namespace fs = std::filesystem;
  const fs::path nvidia = torch_libraries.parent_path().parent_path() / "nvidia";
  const std::string major = std::to_string(cuda_major);
  std::vector<fs::path> found;
  for (const auto& [wheel, name] : {std::pair{"nvjitlink", "libnvJitLink.so."},
                                    {"cublas", "libcublasLt.so."},
                                    {"cuda_nvrtc", "libnvrtc-builtins.so."},
                                    {"cuda_nvrtc", "libnvrtc.so."}}) {
    // From CUDA 13 on, the wheels share one folder.
    const fs::path folder = nvidia / (cuda_major >= 13 ? "cu" + major : wheel) / "lib";
    std::error_code error;
    for (const fs::path& file : fs::directory_iterator(folder, error)) {
      if (file.filename().string().starts_with(name + major)) found.push_back(file);
    }
  }
  return found;
}

/// The first folder of a search path such as LD_LIBRARY_PATH that holds NVIDIA's driver.
inline std::optional<std::string> driver_folder_in(const std::string& search_path) {
  std::istringstream folders(search_path);
  std::error_code error;
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!folder.empty() && std::filesystem::exists(folder + "/libcuda.so.1", error)) return folder;
  }
  return std::nullopt;
}

}  // namespace crnn::model
