#pragma once

// For kernels that are bound by memory, where vectors of one fixed width will do.

#if defined(__x86_64__) && !defined(__clang__)
#define CRNN_ALSO_FOR_AVX2 __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define CRNN_ALSO_FOR_AVX2
#endif

namespace crnn::cpu {

inline constexpr int kLanes = 8;
using Lanes = float __attribute__((vector_size(kLanes * sizeof(float))));

}  // namespace crnn::cpu
