#pragma once

#include <cstdint>
#include <string>

#include "model/io/pth/faults.h"

namespace crnn::model::pth {

/// Limits the memory for unpacked records and tensors to a multiple of the file's size. This stops
/// zip bombs, stride-0 views and many views of one storage. A real fp16 checkpoint needs 3 times
/// its size.
class Budget {
 public:
  explicit Budget(std::uint64_t file_size) : left_(kFactor * file_size + kAllowance) {}

  /// Call it before allocating `bytes` for `what`.
  void spend(std::uint64_t bytes, const std::string& what) {
    if (bytes > left_) {
      throw InputError(
          what + " expands the file to more than " + std::to_string(kFactor) + " times its size",
          kSaveStateDict);
    }
    left_ -= bytes;
  }

 private:
  static constexpr std::uint64_t kFactor = 16;
  static constexpr std::uint64_t kAllowance = 1 << 20;

  std::uint64_t left_;
};

}  // namespace crnn::model::pth
