// What lets one source compile both with nvcc and with a plain C++ compiler.
#pragma once

#include <cstring>
#include <limits>

#ifdef __CUDACC__
#define CRNN_HOST_DEVICE __host__ __device__
#define CRNN_DEVICE __device__
#else
#define CRNN_HOST_DEVICE
#define CRNN_DEVICE
#endif

#ifdef __CUDA_ARCH__
#define CRNN_UNROLL _Pragma("unroll")
#else
#define CRNN_UNROLL
#endif

namespace crnn::ctc {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kLowest = std::numeric_limits<float>::lowest();

// std::bit_cast, which device code lacks.
template <class To, class From>
CRNN_HOST_DEVICE To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

}  // namespace crnn::ctc
