#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <dlfcn.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "app/cli/hand_over.h"
#include "app/cli/libtorch.h"
#include "app/cli/log.h"
#include "data/system/input_error.h"
#include "data/system/installation.h"
#include "model/device/hardware.h"

namespace crnn::app {
namespace {

char** arguments = nullptr;

/// In the Python package, LibTorch is the user's PyTorch. The package's launcher sets one of these:
/// the folders of its libraries, or why it cannot be used.
constexpr const char* kLibrariesVariable = "CRNN_TORCH_LIBRARIES";
constexpr const char* kFaultVariable = "CRNN_TORCH_FAULT";

/// WSL and some containers show a card only through its driver.
bool may_have_card() {
  return model::has_nvidia_hardware() || dlopen("libcuda.so.1", RTLD_LAZY) != nullptr;
}

}  // namespace

void remember_arguments(char** argv) {
  arguments = argv;
}

void hand_over() {
  if (const char* fault = std::getenv(kFaultVariable)) throw InputError(fault);
  if (const char* folders = std::getenv(kLibrariesVariable)) {
    const char* others = std::getenv("LD_LIBRARY_PATH");
    const std::string path =
        others == nullptr || *others == '\0' ? folders : fmt::format("{}:{}", folders, others);
    setenv("LD_LIBRARY_PATH", path.c_str(), /*replace=*/1);
  }
  const auto program = data::installation_folder() / "libexec/crnn-torch";
  execv(program.c_str(), arguments);
  throw std::runtime_error(
      program.string() + " cannot be started: " + std::generic_category().message(errno) +
      "\n  crnn needs the folders beside its own; link to it instead of copying it");
}

void ensure_program_for(const model::ComputeOptions& options) {
  const bool on_cpu =
      options.device == "cpu" ||
      (options.device == "auto" && (!may_have_card() || std::getenv(kFaultVariable) != nullptr));
  if (!on_cpu || options.precision.value_or(model::Precision::fp32) != model::Precision::fp32)
    hand_over();
}

model::Compute start_compute(const model::ComputeOptions& options,
                             std::shared_ptr<model::Ranks> ranks) {
  if (options.device == "auto") {
    spdlog::info("using the CPU, since {}",
                 may_have_card() ? "a GPU needs PyTorch; see crnn doctor" : model::kNoCard);
  }
  return model::start_cpu(options, std::move(ranks), program_log());
}

std::string message_of(const std::exception& error) {
  return error.what();
}

}  // namespace crnn::app
