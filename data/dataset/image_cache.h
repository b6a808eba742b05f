#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "data/image/line/scale.h"

namespace crnn::data {

/// A thread-safe cache of scaled images, limited to a number of bytes.
///
/// It fills once and evicts nothing: an epoch visits every line once in a new order, so no kept
/// line is worth more than another.
class ImageCache {
 public:
  explicit ImageCache(std::size_t capacity) : capacity_(capacity) {}

  std::optional<ScaledImage> find(std::uint64_t key) const {
    const std::lock_guard lock(mutex_);
    const auto found = images_.find(key);
    return found == images_.end() ? std::nullopt : std::optional(found->second);
  }

  /// Keeps the image if there is room.
  void offer(std::uint64_t key, const ScaledImage& image) {
    constexpr std::size_t kBookkeeping = 256;
    const std::size_t size = image.pixels.samples.size() + kBookkeeping;
    const std::lock_guard lock(mutex_);
    if (used_ + size <= capacity_ && images_.emplace(key, image).second) used_ += size;
  }

 private:
  std::size_t capacity_;
  std::size_t used_ = 0;
  mutable std::mutex mutex_;
  std::unordered_map<std::uint64_t, ScaledImage> images_;
};

}  // namespace crnn::data
