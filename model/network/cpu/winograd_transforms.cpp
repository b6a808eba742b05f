#include "model/network/cpu/winograd_transforms.h"

#include <cstring>

#include "model/network/cpu/lanes.h"

namespace crnn::winograd {
namespace {

template <int Rows, int Columns>
struct Matrix {
  static constexpr int kRows = Rows;
  static constexpr int kColumns = Columns;
  double at[Rows][Columns] = {};

  constexpr Matrix<Columns, Rows> transposed() const {
    Matrix<Columns, Rows> result;
    for (int i = 0; i < Rows * Columns; ++i)
      result.at[i % Columns][i / Columns] = at[i / Columns][i % Columns];
    return result;
  }
};

/// Where the polynomials are evaluated, besides infinity. These lose several times less to
/// rounding than the usual 0, 1 and 2.
constexpr std::array<double, 5> kPoints = {0, 0.625, -0.625, 1.5, -1.5};

/// B': row i holds the coefficients of the polynomial whose roots are all the points but i.
constexpr Matrix<6, 6> kInput = [] {
  Matrix<6, 6> matrix;
  for (int row = 0; row < 6; ++row) {
    auto& coefficients = matrix.at[row];
    coefficients[0] = 1;
    for (int root = 0; root < 5; ++root) {
      for (int k = 5; k >= 0 && root != row; --k) {
        coefficients[k] = (k > 0 ? coefficients[k - 1] : 0) - kPoints[root] * coefficients[k];
      }
    }
  }
  return matrix;
}();

/// Evaluates a polynomial at each point. For G, that is divided by the value of the row of B'.
template <int Terms>
constexpr Matrix<6, Terms> evaluation(bool divided) {
  Matrix<6, Terms> matrix;
  for (int row = 0; row < 5; ++row) {
    double power = 1;
    for (int root = 0; root < 5 && divided; ++root)
      power /= root == row ? 1 : kPoints[row] - kPoints[root];
    for (int k = 0; k < Terms; ++k, power *= kPoints[row]) matrix.at[row][k] = power;
  }
  matrix.at[5][Terms - 1] = 1;
  return matrix;
}
constexpr Matrix<6, 3> kKernel = evaluation<3>(true);
constexpr Matrix<6, 4> kOutput = evaluation<4>(false);

using cpu::kLanes;
using cpu::Lanes;

/// Unrolled, so that the matrix's zeros and ones cost nothing.
template <auto M>
[[gnu::always_inline]] inline void multiply(const Lanes* in, Lanes* out, int out_stride) {
#pragma GCC unroll 6
  for (int row = 0; row < M.kRows; ++row) {
    Lanes sum =
        -Lanes{};  // Adding to minus zero changes nothing, so the compiler may leave it out.
#pragma GCC unroll 6
    for (int k = 0; k < M.kColumns; ++k) {
      if (M.at[row][k] != 0) sum += static_cast<float>(M.at[row][k]) * in[k];
    }
    out[row * out_stride] = sum;
  }
}

/// to = M from M', for each channel.
template <auto M>
[[gnu::always_inline]] inline void sandwich(const Tile<M.kColumns>& from, const Tile<M.kRows>& to,
                                            int channels) {
  for (int c = 0; c < channels; c += kLanes) {
    Lanes half[M.kRows * M.kColumns];
    Lanes line[6];
    for (int x = 0; x < M.kColumns; ++x) {
#pragma GCC unroll 6
      for (int y = 0; y < M.kColumns; ++y)
        std::memcpy(&line[y], from[y * M.kColumns + x] + c, sizeof(Lanes));
      multiply<M>(line, half + x, M.kColumns);
    }
    for (int y = 0; y < M.kRows; ++y) {
      multiply<M>(half + y * M.kColumns, line, 1);
#pragma GCC unroll 6
      for (int x = 0; x < M.kRows; ++x)
        std::memcpy(to[y * M.kRows + x] + c, &line[x], sizeof(Lanes));
    }
  }
}

}  // namespace

CRNN_ALSO_FOR_AVX2 void transform_input(const Tile<6>& pixels, const Tile<6>& transformed,
                                        int channels) {
  sandwich<kInput>(pixels, transformed, channels);
}

CRNN_ALSO_FOR_AVX2 void transform_kernel(const Tile<3>& kernel, const Tile<6>& transformed,
                                         int channels) {
  sandwich<kKernel>(kernel, transformed, channels);
}

CRNN_ALSO_FOR_AVX2 void restore_output(const Tile<6>& transformed, const Tile<4>& pixels,
                                       int channels) {
  sandwich<kOutput.transposed()>(transformed, pixels, channels);
}

CRNN_ALSO_FOR_AVX2 void transform_output_gradient(const Tile<4>& pixels, const Tile<6>& transformed,
                                                  int channels) {
  sandwich<kOutput>(pixels, transformed, channels);
}

CRNN_ALSO_FOR_AVX2 void restore_kernel_gradient(const Tile<6>& transformed, const Tile<3>& kernel,
                                                int channels) {
  sandwich<kKernel.transposed()>(transformed, kernel, channels);
}

}  // namespace crnn::winograd
