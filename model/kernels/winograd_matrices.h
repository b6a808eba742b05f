#pragma once

#include <array>

// The matrices of Winograd's F(4x4, 3x3), derived at compile time.

namespace crnn::model::kernels::winograd {

template <int Rows, int Columns>
struct Matrix {
  static constexpr int kRows = Rows;
  static constexpr int kColumns = Columns;
  double at[Rows][Columns] = {};

  constexpr Matrix<Columns, Rows> transposed() const {
    Matrix<Columns, Rows> result;
    for (int i = 0; i < Rows * Columns; ++i) {
      result.at[i % Columns][i / Columns] = at[i / Columns][i % Columns];
    }
    return result;
  }
};

/// Where the polynomials are evaluated, besides infinity. These lose several times less to
/// rounding than the usual 0, 1 and 2.
inline constexpr std::array<double, 5> kPoints = {0, 0.625, -0.625, 1.5, -1.5};

/// B': row i holds the coefficients of the polynomial whose roots are all the points but i.
inline constexpr Matrix<6, 6> kInput = [] {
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
    for (int root = 0; root < 5 && divided; ++root) {
      power /= root == row ? 1 : kPoints[row] - kPoints[root];
    }
    for (int k = 0; k < Terms; ++k, power *= kPoints[row]) matrix.at[row][k] = power;
  }
  matrix.at[5][Terms - 1] = 1;
  return matrix;
}

inline constexpr Matrix<6, 3> kKernel = evaluation<3>(true);   ///< G
inline constexpr Matrix<6, 4> kOutput = evaluation<4>(false);  ///< A

}  // namespace crnn::model::kernels::winograd
