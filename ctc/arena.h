#pragma once

#include <cstddef>
#include <cstdint>

#include "ctc/problem.h"

namespace crnn::ctc {

// Cuts a caller's workspace into arrays. Given no memory, it only measures.
class Arena {
 public:
  explicit Arena(void* memory = nullptr) : memory_(static_cast<std::byte*>(memory)) {}

  template <class T>
  T* take(std::int64_t count) {
    const std::size_t start = (bytes_ + kSpacing - 1) / kSpacing * kSpacing;
    bytes_ = start + static_cast<std::size_t>(count) * sizeof(T);
    return memory_ == nullptr ? nullptr : reinterpret_cast<T*>(memory_ + start);
  }

  std::size_t bytes() const { return bytes_; }

 private:
  static constexpr std::size_t kSpacing = 64;  // A cache line.

  std::byte* memory_;
  std::size_t bytes_ = 0;
};

// The bytes that a Layout(problem, arena) takes.
template <class Layout>
std::size_t bytes_for(const Problem& problem) {
  Arena arena;
  [[maybe_unused]] const Layout measured(problem, arena);
  return arena.bytes();
}

}  // namespace crnn::ctc
