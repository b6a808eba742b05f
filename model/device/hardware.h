#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace crnn::model {

inline constexpr const char* kNoCard = "this machine shows no NVIDIA card";

/// Asks Linux, which lists a card on the PCI bus even if no driver is installed.
inline bool has_nvidia_hardware() {
  std::error_code error;
  if (std::filesystem::exists("/dev/nvidiactl", error)) return true;
  for (const auto& device : std::filesystem::directory_iterator("/sys/bus/pci/devices", error)) {
    std::string vendor;
    std::string kind;
    std::ifstream(device.path() / "vendor") >> vendor;
    if (vendor == "0x10de") std::ifstream(device.path() / "class") >> kind;
    if (kind.starts_with("0x03")) return true;
  }
  return false;
}

}  // namespace crnn::model
