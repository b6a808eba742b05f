#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace crnn::model::kernels {

/// While it lives, this thread and those that it starts take denormal numbers for zero. Decayed
/// weights have many, and each can cost a hundred cycles.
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
