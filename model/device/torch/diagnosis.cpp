#include "model/device/torch/diagnosis.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/device/hardware.h"

namespace crnn::model {
namespace {

int cuda_major(int version) {
  return version / 1000;
}

/// If the driver is found through LD_LIBRARY_PATH, the advice keeps its folder there.
std::string remedy_for_libraries(const Facts& facts) {
  const std::string path =
      facts.driver_folder
          ? fmt::format("set LD_LIBRARY_PATH={}, the driver's folder alone", *facts.driver_folder)
          : "unset LD_LIBRARY_PATH";
  return fmt::format(
      "another copy of a library may be in the way: {}, and unset LD_PRELOAD; if that does not "
      "help, build again against one CUDA, with scripts/setup.sh",
      path);
}

std::optional<Finding> check_libraries(const Facts& facts) {
  const auto mismatch = [&](const std::string& cause) {
    return Finding{"mismatched_libraries", cause, remedy_for_libraries(facts)};
  };
  if (cuda_major(facts.libtorch_toolkit) != cuda_major(facts.toolkit)) {
    return mismatch(fmt::format("crnn was compiled with CUDA {}, but LibTorch's CUDA is {}",
                                cuda_version(facts.toolkit), cuda_version(facts.libtorch_toolkit)));
  }
  if (facts.runtime != 0 && cuda_major(facts.runtime) != cuda_major(facts.toolkit)) {
    return mismatch(fmt::format("crnn was compiled with CUDA {}, but the runtime loaded is {}",
                                cuda_version(facts.toolkit), cuda_version(facts.runtime)));
  }
  // The runtime must be at least as new as LibTorch's CUDA. For example, LibTorch calls a function
  // that was added in 12.5.
  if (facts.runtime != 0 && facts.runtime < facts.libtorch_toolkit) {
    return mismatch(fmt::format("LibTorch was compiled with CUDA {}, but the runtime loaded is {}",
                                cuda_version(facts.libtorch_toolkit), cuda_version(facts.runtime)));
  }
  // The loaded cuDNN must have the major version that LibTorch was compiled for, and the same or a
  // later minor version.
  if (facts.cudnn != 0 && (facts.cudnn / 10'000 != facts.libtorch_cudnn / 10'000 ||
                           facts.cudnn / 100 < facts.libtorch_cudnn / 100)) {
    return mismatch(fmt::format("LibTorch was compiled for cuDNN {}, but the one loaded is {}",
                                cudnn_version(facts.libtorch_cudnn), cudnn_version(facts.cudnn)));
  }
  return std::nullopt;
}

std::optional<Finding> check_driver(const Facts& facts) {
  if (facts.driver == 0) {
    return Finding{
        "no_driver", "there is an NVIDIA card, but no driver",
        "install NVIDIA's driver until nvidia-smi works; start a container with --gpus all"};
  }
  if (cuda_major(facts.driver) < cuda_major(facts.toolkit)) {
    const bool has_variant = cuda_major(facts.driver) == 12;
    return Finding{"old_driver",
                   fmt::format("the driver supports CUDA {}, and this build needs {}",
                               cuda_version(facts.driver), cuda_major(facts.toolkit)),
                   fmt::format("update the driver to {} or later{}",
                               cuda_major(facts.toolkit) >= 13 ? 580 : 525,
                               has_variant ? ", or run scripts/setup.sh cuda12" : "")};
  }
  if (!facts.cards.empty()) return std::nullopt;
  if (facts.visible_devices) {
    return Finding{"cards_hidden",
                   fmt::format("CUDA_VISIBLE_DEVICES='{}' leaves no card", *facts.visible_devices),
                   "unset it, or ask the cluster for a GPU"};
  }
  return Finding{"cuda_error", "CUDA finds no card: " + facts.cuda_error,
                 "check nvidia-smi; after a driver update, restart the machine"};
}

/// Machine code runs on cards of the same major architecture and the same or a later minor one. PTX
/// runs on any later card, if the driver is as new as the compiler that wrote it.
bool runs_on(const CompiledFor& compiled, int card, bool ptx_usable) {
  if (compiled.machine_code.empty() && compiled.ptx.empty()) return true;
  return std::ranges::any_of(compiled.machine_code,
                             [&](int code) { return code / 10 == card / 10 && code <= card; }) ||
         (ptx_usable && std::ranges::any_of(compiled.ptx, [&](int ptx) { return ptx <= card; }));
}

std::optional<Finding> check_card(const Facts& facts, const Card& card) {
  const bool ours = runs_on(facts.kernels, card.architecture, facts.driver >= facts.toolkit);
  const bool libtorchs =
      runs_on(facts.libtorch_kernels, card.architecture, facts.driver >= facts.libtorch_toolkit);
  if (ours && libtorchs) return std::nullopt;
  std::string remedy =
      libtorchs
          ? fmt::format("run scripts/setup.sh -DCMAKE_CUDA_ARCHITECTURES={}", card.architecture)
          : "update the driver, and build against a LibTorch that lists this card";
  if (card.architecture < 75 && cuda_major(facts.toolkit) >= 13) {
    remedy = "CUDA 13 dropped the cards before sm_75; run scripts/setup.sh cuda12";
  }
  return Finding{"card_not_compiled_for",
                 fmt::format("the {} is sm_{}, but {} compiled for {}", card.name,
                             card.architecture, libtorchs ? "crnn's kernels are" : "LibTorch is",
                             describe(libtorchs ? facts.kernels : facts.libtorch_kernels)),
                 remedy};
}

}  // namespace

std::optional<Finding> diagnose(const Facts& facts, std::size_t card) {
  // This is checked first, so that a broken build shows up even on a machine without a card.
  if (!facts.load_error.empty()) {
    return Finding{"libraries_do_not_load",
                   "LibTorch's CUDA libraries do not load: " + facts.load_error,
                   remedy_for_libraries(facts)};
  }
  if (!facts.nvidia_hardware && facts.cards.empty()) {
    return Finding{"no_card", kNoCard,
                   "use the device cpu; in a container or on a cluster, ask for a GPU"};
  }
  if (facts.toolkit == 0) {
    return Finding{
        "cpu_build", "this build has no CUDA support",
        facts.rebuild.value_or("run scripts/setup.sh cuda13, or cuda12 for a driver before 580")};
  }
  if (auto finding = check_driver(facts)) return finding;
  if (auto finding = check_libraries(facts)) return finding;
  if (card < facts.cards.size()) return check_card(facts, facts.cards[card]);
  return Finding{"no_such_card", fmt::format("the last card is cuda:{}", facts.cards.size() - 1),
                 "cards count from 0, within CUDA_VISIBLE_DEVICES"};
}

Finding failed_self_test(const std::string& device, const std::string& test,
                         const std::string& failure) {
  return {"self_test_failed", fmt::format("a tiny {} fails on {}: {}", test, device, failure),
          "see with nvidia-smi whether another program fills the card; otherwise leave only "
          "the driver's folder in LD_LIBRARY_PATH, and run scripts/setup.sh again"};
}

std::string cuda_version(int version) {
  return version == 0 ? "none" : fmt::format("{}.{}", cuda_major(version), version % 1000 / 10);
}

std::string cudnn_version(long version) {
  if (version == 0) return "none";
  return fmt::format("{}.{}.{}", version / 10'000, version / 100 % 100, version % 100);
}

std::string describe(const CompiledFor& compiled) {
  std::string text;
  for (const int code : compiled.machine_code) text += fmt::format(" sm_{}", code);
  for (const int ptx : compiled.ptx) text += fmt::format(" compute_{}", ptx);
  return text.empty() ? "unknown" : text.substr(1);
}

}  // namespace crnn::model
