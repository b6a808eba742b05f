#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <dlfcn.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "app/runtime/doctor/hardware.h"
#include "app/runtime/hand_over.h"
#include "app/runtime/installation.h"
#include "app/runtime/libtorch.h"

namespace crnn::app {
namespace {

char** arguments = nullptr;

/// WSL and some containers show a card only through its driver.
bool may_have_card() {
  return has_nvidia_hardware() || dlopen("libcuda.so.1", RTLD_LAZY) != nullptr;
}

}  // namespace

void remember_arguments(char** argv) {
  arguments = argv;
}

void hand_over() {
  const auto program = installation_folder() / "libexec/crnn-torch";
  execv(program.c_str(), arguments);
  throw std::runtime_error(
      program.string() + " cannot be started: " + std::generic_category().message(errno) +
      "\n  crnn needs the folders beside its own; link to it instead of copying it");
}

void ensure_program_for(const ComputeConfig& config) {
  const bool on_cpu = config.device == "cpu" || (config.device == "auto" && !may_have_card());
  if (!on_cpu || config.precision.value_or(model::Precision::fp32) != model::Precision::fp32)
    hand_over();
}

Compute start_compute(const ComputeConfig& config, std::shared_ptr<Ranks> ranks, Work /*work*/) {
  if (config.device == "auto") spdlog::info("using the CPU, since {}", kNoCard);
  // LibTorch obeys this too, and schedulers set it.
  const char* stated = std::getenv("OMP_NUM_THREADS");
  const long limit = stated == nullptr ? 0 : std::strtol(stated, nullptr, 10);
  const int usual = static_cast<int>(limit > 0 ? std::min<long>(limit, available_threads())
                                               : available_threads());
  keep_freed_memory();
  return {.threads = choose_threads(config, *ranks, usual), .ranks = std::move(ranks)};
}

model::Backend libtorch_backend(const model::Model& /*model*/, const Compute& /*compute*/,
                                model::Precision /*precision*/) {
  throw std::logic_error("a command needs LibTorch, and did not say so");
}

std::string message_of(const std::exception& error) {
  return error.what();
}

}  // namespace crnn::app
