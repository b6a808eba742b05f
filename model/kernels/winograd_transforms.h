#pragma once

#include <array>

#include "model/kernels/buffer.h"

// The transforms of Winograd's F(4x4, 3x3), which gives a 4x4 tile of a 3x3 convolution in 36
// multiplications instead of 144:  output = A' [(G kernel G') * (B' input B)] A.

namespace crnn::model::kernels {

/// A square of pixels, row by row. Each points at its channels, which are a multiple of 16.
template <int Side>
using Tile = std::array<float*, Side * Side>;

void transform_input(const Tile<6>& pixels, const Tile<6>& transformed, int channels);
void transform_kernel(const Tile<3>& kernel, const Tile<6>& transformed, int channels);
void restore_output(const Tile<6>& transformed, const Tile<4>& pixels, int channels);

/// Like `restore_output`, followed by `finish`. The pooled pixels go to the top left of `pixels`.
void finish_output(const Tile<6>& transformed, const Tile<4>& pixels, int channels,
                   const Finish& finish);

/// The adjoints of `restore_output` and `transform_kernel`.
void transform_output_gradient(const Tile<4>& pixels, const Tile<6>& transformed, int channels);
void restore_kernel_gradient(const Tile<6>& transformed, const Tile<3>& kernel, int channels);

}  // namespace crnn::model::kernels
