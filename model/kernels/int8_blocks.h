#pragma once

#include "model/kernels/int8_product.h"
#include "model/kernels/matmul.h"

// The loops of Int8Product. Each int8_*.cpp gives them an `Isa`: its vector types `Ints` and
// `Floats`, the block of `kRows` x `kVectors` that fits its registers, and `add_dots`.

namespace crnn::model::kernels {

template <typename Isa>
class Int8Blocks {
 public:
  // By value, so that the compiler knows that no store changes it.
  static void multiply(Int8Product p) { columns_from<Isa::kVectors>(p, 0); }

 private:
  using Ints = Isa::Ints;
  using Floats = Isa::Floats;
  static constexpr std::int64_t kLanes = sizeof(Ints) / kQuad;

  template <typename Value>
  [[gnu::always_inline]] static Value load(const void* from) {
    Value value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
  }

  template <int Vectors>
  static void columns_from(const Int8Product& p, std::int64_t column) {
    for (; column + Vectors * kLanes <= p.columns; column += Vectors * kLanes) {
      rows_from<Isa::kRows, Vectors>(p, 0, column);
    }
    if constexpr (Vectors * kLanes > kPanel) columns_from<Vectors / 2>(p, column);
  }

  template <int Rows, int Vectors>
  static void rows_from(const Int8Product& p, std::int64_t row, std::int64_t column) {
    for (; row + Rows <= p.rows; row += Rows) block<Rows, Vectors>(p, row, column);
    if constexpr (Rows > 1) rows_from<Rows - 1, Vectors>(p, row, column);
  }

  template <int Rows, int Vectors>
  [[gnu::always_inline]] static void block(const Int8Product& p, std::int64_t row,
                                           std::int64_t column) {
    const std::int64_t depth = p.segments * p.segment_length;
    const std::int8_t* right = p.right + column * depth;
    Ints sums[Rows * Vectors];
#pragma GCC unroll 24
    for (int i = 0; i < Rows * Vectors; ++i) sums[i] = Ints{};
    for (std::int64_t segment = 0; segment < p.segments; ++segment) {
      const std::uint8_t* left = p.left + row * p.left_row_stride + segment * p.left_segment_stride;
      const std::uint8_t* const end = left + p.segment_length;
      for (; left != end; left += kQuad, right += kPanel * kQuad) {
        Ints weights[Vectors];
#pragma GCC unroll 4
        for (int v = 0; v < Vectors; ++v) {
          const std::int64_t lane = v * kLanes;
          weights[v] = load<Ints>(right + lane / kPanel * kPanel * depth + lane % kPanel * kQuad);
        }
#pragma GCC unroll 6
        for (int r = 0; r < Rows; ++r) {
          const Ints inputs = Ints{} + load<std::int32_t>(left + r * p.left_row_stride);
#pragma GCC unroll 4
          for (int v = 0; v < Vectors; ++v) {
            sums[r * Vectors + v] = Isa::add_dots(sums[r * Vectors + v], inputs, weights[v]);
          }
        }
      }
    }
#pragma GCC unroll 24
    for (int i = 0; i < Rows * Vectors; ++i) {
      finish(p, sums[i], row + i / Vectors, column + i % Vectors * kLanes);
    }
  }

  [[gnu::always_inline]] static void finish(const Int8Product& p, Ints sums, std::int64_t row,
                                            std::int64_t column) {
    const auto [scale, zero] = p.quantization[row * p.quantization_stride];
    Floats value =
        __builtin_convertvector(sums, Floats) - zero * load<Floats>(p.column_sums + column);
    value = value * scale * load<Floats>(p.column_scales + column) +
            load<Floats>(p.addend + row * p.addend_stride + column);
    const Floats floor = Floats{} + p.floor;
    value = floor > value ? floor : value;
    __builtin_memcpy(p.result + row * p.result_stride + column, &value, sizeof value);
  }
};

}  // namespace crnn::model::kernels
