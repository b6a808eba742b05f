#include "ctc/cpu/kernels.h"

// Highway's other targets would add compile time, and nothing that these kernels use.
#ifdef __x86_64__
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR))
#else
#define HWY_COMPILE_ONLY_STATIC
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ctc/cpu/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "ctc/cpu/lattice-inl.h"
#include "ctc/cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crnn::ctc::cpu::HWY_NAMESPACE {
namespace {

double forward_sample(const SampleView& view, const Scratch& scratch) {
  if (!scan_frames(view, scratch)) return kNaN;
  mark_repeats(view, scratch);
  const double log_likelihood = run_alpha(view, scratch);
  if (view.with_gradient && view.sample.status == Status::ok && std::isfinite(log_likelihood)) {
    run_beta(view, scratch);
  }
  return log_likelihood;
}

// Data rather than a function, so that reading it runs no instruction that may be missing.
constexpr Kernels kKernels{nullptr, forward_sample, write_gradient};

}  // namespace
}  // namespace crnn::ctc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crnn::ctc::cpu {
namespace {

// hwy::SupportedTargets() would make every user of the installed library link Highway too.
std::int64_t supported_targets() {
  std::int64_t targets = 0;
#ifdef __x86_64__
  if (__builtin_cpu_supports("sse4.2")) targets |= HWY_SSE4;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    targets |= HWY_AVX2;
  }
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    targets |= HWY_AVX3;
  }
#endif
  return targets;
}

// Highway's own dispatch table can be overridden only for the whole process; this one, per call.
std::vector<Kernels> find_kernels() {
  struct Target {
    std::int64_t bit;
    const Kernels* kernels;  // Null where it is not compiled.
  };
  std::vector<Kernels> found;
  const auto add = [&](Target target) {
    found.push_back(*target.kernels);
    found.back().instruction_set = hwy::TargetName(target.bit);
  };
  const std::int64_t supported = supported_targets() & ~HWY_STATIC_TARGET;
  for (const Target target :
       {Target{HWY_AVX3, HWY_CHOOSE_AVX3(kKernels)}, Target{HWY_AVX2, HWY_CHOOSE_AVX2(kKernels)},
        Target{HWY_SSE4, HWY_CHOOSE_SSE4(kKernels)}}) {
    if (target.kernels != nullptr && (supported & target.bit) != 0) add(target);
  }
  add({HWY_STATIC_TARGET, &HWY_STATIC_DISPATCH(kKernels)});  // NEON on Arm, else portable code.
  return found;
}

}  // namespace

const std::vector<Kernels>& available_kernels() {
  static const std::vector<Kernels> kernels = find_kernels();
  return kernels;
}

}  // namespace crnn::ctc::cpu
#endif
