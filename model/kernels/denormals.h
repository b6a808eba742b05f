#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace crnn::model::kernels {

/// While this object lives, the current thread and any that it starts treat denormal numbers as
/// zero. Weight decay leaves many denormals, and each can cost a hundred cycles.
class FlushDenormals {
#ifdef __x86_64__
 public:
  FlushDenormals() { _mm_setcsr(saved_ | kFlushResults | kFlushOperands); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kFlushResults = 1 << 15;
  static constexpr unsigned kFlushOperands = 1 << 6;
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace crnn::model::kernels
