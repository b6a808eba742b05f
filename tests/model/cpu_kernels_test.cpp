// Each of our CPU kernels against LibTorch in fp64, with its gradients.

#include "model/backends/torch/cpu_kernels.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/zeros.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace crnn::model {
namespace {

using Arguments = std::vector<at::Tensor>;
using Function = std::function<at::Tensor(const Arguments&)>;

/// The result, and then the gradient for each argument.
Arguments differentiate(const Function& function, Arguments arguments, at::ScalarType type) {
  for (at::Tensor& argument : arguments) argument = argument.detach().to(type).requires_grad_();
  Arguments results = {function(arguments)};
  at::manual_seed(2);
  results[0].backward(at::randn(results[0].sizes()).to(type));
  for (const at::Tensor& argument : arguments) results.push_back(argument.grad());
  return results;
}

void expect_same(const Function& ours, const Function& reference, const Arguments& arguments) {
  const Arguments expected = differentiate(reference, arguments, at::kDouble);
  const int usual_threads = at::get_num_threads();
  // Each mask turns off the widest instructions that the one before left.
  for (const auto& [off, threads] :
       {std::pair<std::int64_t, int>{0, 5}, {HWY_AVX2 - 1, 2}, {2 * HWY_AVX2 - 1, 1}}) {
    hwy::DisableTargets(off);
    at::set_num_threads(threads);
    const Arguments found = differentiate(ours, arguments, at::kFloat);
    for (std::size_t i = 0; i < found.size(); ++i) {
      ASSERT_EQ(found[i].sizes(), expected[i].sizes());
      EXPECT_LE(found[i].sub(expected[i]).abs().max().item<double>(),
                1e-5 * expected[i].abs().max().item<double>())
          << "result " << i << " for " << arguments[0].sizes() << " on " << threads << " threads";
    }
  }
  hwy::DisableTargets(0);
  at::set_num_threads(usual_threads);
}

TEST(CpuKernels, ALinearLayerIsLibTorchs) {
  at::manual_seed(1);
  // Frames, lines, inputs and outputs: ragged panels, and several blocks of rows and of depth.
  for (const auto [t, n, in, out] : std::vector<std::array<std::int64_t, 4>>{
           {1, 1, 1, 1}, {7, 1, 16, 32}, {5, 3, 33, 17}, {70, 3, 300, 131}}) {
    const Arguments arguments = {at::randn({n, t, in}).transpose(0, 1), at::randn({out, in}),
                                 at::randn({out})};
    expect_same([](const Arguments& a) { return model::linear(a[0], a[1], a[2]); },
                [](const Arguments& a) { return at::linear(a[0], a[1], a[2]); }, arguments);
  }
}

TEST(CpuKernels, WinogradIsTheDirectConvolution) {
  at::manual_seed(1);
  // Lines, inputs, outputs, height and width: whole tiles, ragged ones, and several runs of them.
  for (const auto [n, in, out, h, w] :
       std::vector<std::array<std::int64_t, 5>>{{1, 16, 16, 1, 1},
                                                {2, 16, 48, 4, 8},
                                                {3, 32, 16, 5, 7},
                                                {1, 16, 32, 9, 2},
                                                {2, 128, 80, 6, 201}}) {
    const Arguments arguments = {at::randn({n, in, h, w}), at::randn({out, in, 3, 3})};
    expect_same([](const Arguments& a) { return cpu_winograd(a[0], a[1]); },
                [](const Arguments& a) { return at::conv2d(a[0], a[1], {}, 1, 1); }, arguments);
  }
}

TEST(CpuKernels, TheFirstLayerIsAConvolutionAndAPool) {
  at::manual_seed(1);
  for (const auto [n, out, h, w] :
       std::vector<std::array<std::int64_t, 4>>{{1, 8, 2, 2}, {3, 24, 7, 9}, {2, 16, 32, 41}}) {
    // Flat paper ties the four corners of the pool, and the gradient must still count once.
    const at::Tensor images = at::randn({n, 1, h, w});
    images.slice(3, w / 2 + 1).fill_(1);
    expect_same([&](const Arguments& a) { return cpu_first_layer(images, a[0]); },
                [&](const Arguments& a) {
                  return at::max_pool2d(at::conv2d(images.to(at::kDouble), a[0], {}, 1, 1), 2);
                },
                {at::randn({out, 1, 3, 3})});
  }
}

TEST(CpuKernels, ASymmetricProductIsTheWholeProduct) {
  at::manual_seed(1);
  for (const auto [side, depth] : {std::pair(16, 1), {48, 7}, {20, 33}, {128, 301}}) {
    const at::Tensor wide = at::randn({1, side, depth});
    for (const at::Tensor& x : {wide, wide.mT().contiguous().mT()}) {
      const at::Tensor expected = x.to(at::kDouble).bmm(x.to(at::kDouble).mT());
      EXPECT_TRUE(symmetric_product(x, x.mT()).to(at::kDouble).allclose(expected, 1e-5, 1e-4));
    }
  }
}

TEST(CpuKernels, TheMaxPoolIsLibTorchs) {
  at::manual_seed(1);
  for (const auto [n, channels, h, w] :
       std::vector<std::array<std::int64_t, 4>>{{1, 16, 2, 2}, {3, 48, 7, 9}, {2, 32, 8, 41}}) {
    // Whole numbers often tie.
    const at::Tensor x = at::randn({n, channels, h, w}).round();
    for (const Window& window : {kHalveBoth, kHalveHeight}) {
      expect_same(
          [&](const Arguments& a) { return cpu_max_pool(a[0], window); },
          [&](const Arguments& a) { return at::max_pool2d(a[0], {2, window.kernel.width}); }, {x});
    }
    x[0][0][1][0] = NAN;
    EXPECT_EQ(cpu_max_pool(x, kHalveBoth).isnan().sum().item<int>(), 1);
  }
}

TEST(CpuKernels, TheBatchNormIsLibTorchsWithItsRunningStatistics) {
  at::manual_seed(1);
  for (const auto [n, channels, h, w] :
       std::vector<std::array<std::int64_t, 4>>{{1, 16, 1, 5}, {3, 48, 7, 9}, {2, 128, 4, 57}}) {
    // Paper makes a channel's mean far larger than its deviation.
    const Arguments arguments = {at::randn({n, channels, h, w}).add(30), at::randn({channels}),
                                 at::randn({channels})};
    for (const bool relu : {true, false}) {
      at::Tensor ours;
      at::Tensor expected;
      expect_same(
          [&](const Arguments& a) {
            ours = at::zeros({2, channels}).add(1);
            return cpu_batch_norm(a[0], {a[1], a[2], ours[0], ours[1]}, 0.1, relu);
          },
          [&](const Arguments& a) {
            expected = at::zeros({2, channels}, at::kDouble).add(1);
            const at::Tensor y = at::batch_norm(a[0], a[1], a[2], expected[0], expected[1], true,
                                                0.1, kBatchNormEpsilon, false);
            return relu ? y.relu() : y;
          },
          arguments);
      EXPECT_TRUE(ours.to(at::kDouble).allclose(expected));
    }
  }
}

Arguments lstm_arguments(std::int64_t frames, std::int64_t lines, std::int64_t hidden) {
  Arguments arguments = {at::randn({frames, lines, 5})};
  for (int direction = 0; direction < 2; ++direction) {
    arguments.insert(arguments.end(),
                     {at::randn({4 * hidden, 5}), at::randn({4 * hidden, hidden}).mul(0.2),
                      at::randn({4 * hidden}), at::randn({4 * hidden})});
  }
  return arguments;
}

TEST(CpuKernels, TheLstmGivesEachLineWhatLibTorchGivesItAlone) {
  at::manual_seed(1);
  for (const std::vector<int>& frames :
       {std::vector{1}, {9, 9}, {3, 12, 1, 7, 12}, {4, 5, 6, 7, 8, 9, 10, 11, 2, 3, 4, 5, 6}}) {
    const std::int64_t longest = std::ranges::max(frames);
    const std::int64_t hidden = frames.size() % 2 == 0 ? 16 : 48;
    const auto line_by_line = [&](const Arguments& a) {
      const at::Tensor start = at::zeros({2, 1, hidden}, at::kDouble);
      Arguments lines;
      for (std::int64_t i = 0; i < std::ssize(frames); ++i) {
        const at::Tensor alone =
            std::get<0>(at::lstm(a[0].narrow(1, i, 1).narrow(0, 0, frames[i]), {start, start},
                                 at::TensorList(a).slice(1), true, 1, 0, true, true, false));
        lines.push_back(at::constant_pad_nd(alone, {0, 0, 0, 0, 0, longest - frames[i]}));
      }
      return at::cat(lines, 1);
    };
    expect_same([&](const Arguments& a) { return cpu_lstm(a[0], std::span(a).subspan(1), frames); },
                line_by_line, lstm_arguments(longest, std::ssize(frames), hidden));
  }
}

TEST(CpuKernels, TheLstmSaturatesOnHugeInputsAndKeepsANaN) {
  at::manual_seed(1);
  const Arguments a = lstm_arguments(3, 2, 16);
  a[0].mul_(1e6)[0][0].fill_(NAN);
  const at::Tensor y = cpu_lstm(a[0], std::span(a).subspan(1), {3, 3});
  EXPECT_TRUE(y[0][0].isnan().all().item<bool>());
  EXPECT_TRUE(y.select(1, 1).abs().le(1).all().item<bool>());
}

}  // namespace
}  // namespace crnn::model
