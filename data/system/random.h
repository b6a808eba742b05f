#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace crnn::data {

/// SplitMix64. The standard distributions differ between C++ libraries, and a seed must give the
/// same numbers everywhere.
class Random {
 public:
  /// Each list of keys, such as {seed, purpose, step}, gives an independent stream.
  Random(std::initializer_list<std::uint64_t> keys) {
    for (const std::uint64_t key : keys) state_ = next() ^ key;
  }

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  /// In [0, count).
  std::uint64_t below(std::uint64_t count) { return next() % count; }
  double uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(next() >> 11) * 0x1p-53;
  }
  /// Uniform in [-radius, radius).
  double within(double radius) { return uniform(-radius, radius); }
  bool chance(double probability) { return uniform(0, 1) < probability; }

  template <typename Sequence>
  const auto& pick(const Sequence& items) {
    return items[below(items.size())];
  }

 private:
  std::uint64_t state_ = 0;
};

/// Where `index` goes in a shuffle of [0, count), without storing the shuffle: a Feistel network on
/// the next power of four, applied again until the result is in range.
inline std::uint64_t shuffled(std::uint64_t index, std::uint64_t count, std::uint64_t key) {
  const int half_bits = (std::bit_width(count) + 1) / 2;
  const std::uint64_t mask = (std::uint64_t{1} << half_bits) - 1;
  do {
    std::uint64_t left = index >> half_bits;
    std::uint64_t right = index & mask;
    for (std::uint64_t round = 0; round < 6; ++round) {
      left = std::exchange(right, left ^ (Random{key, round, right}.next() & mask));
    }
    index = left << half_bits | right;
  } while (index >= count);
  return index;
}

/// FNV-1a: the same number for the same bytes on every machine.
/// To hash bytes in several parts, pass each result on as `hash`.
constexpr std::uint64_t fingerprint(std::string_view bytes,
                                    std::uint64_t hash = 0xCBF29CE484222325) {
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return hash;
}

}  // namespace crnn::data
