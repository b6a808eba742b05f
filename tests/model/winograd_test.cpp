#include "model/network/winograd.h"

#include <ATen/Context.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/randn.h>
#include <gtest/gtest.h>

namespace crnn {
namespace {

double relative_error(const at::Tensor& found, const at::Tensor& expected) {
  return found.sub(expected).abs().max().div(expected.abs().max()).item<double>();
}

TEST(Winograd, MatchesTheDirectConvolutionAndItsGradientsInFp64) {
  at::manual_seed(1);
  // Lines, inputs, outputs, height and width: whole tiles, ragged ones, and several runs of them.
  for (const auto [n, in, out, h, w] :
       std::vector<std::array<std::int64_t, 5>>{{1, 8, 8, 1, 1},
                                                {2, 16, 24, 4, 8},
                                                {3, 32, 16, 5, 7},
                                                {1, 8, 16, 9, 2},
                                                {5, 128, 128, 6, 401}}) {
    const at::Tensor x = at::randn({n, in, h, w}).requires_grad_();
    const at::Tensor kernel = at::randn({out, in, 3, 3}).requires_grad_();
    const at::Tensor upstream = at::randn({n, out, h, w});
    const at::Tensor y = winograd::convolve(x, kernel);
    y.backward(upstream);

    const at::Tensor x64 = x.detach().to(at::kDouble).requires_grad_();
    const at::Tensor kernel64 = kernel.detach().to(at::kDouble).requires_grad_();
    const at::Tensor y64 = at::conv2d(x64, kernel64, {}, 1, 1);
    y64.backward(upstream.to(at::kDouble));
    EXPECT_LT(relative_error(y, y64), 1e-5) << x.sizes();
    EXPECT_LT(relative_error(x.grad(), x64.grad()), 1e-5) << x.sizes();
    EXPECT_LT(relative_error(kernel.grad(), kernel64.grad()), 1e-5) << x.sizes();
  }
}

}  // namespace
}  // namespace crnn
