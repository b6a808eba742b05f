#include "model/network/network.h"

#include <ATen/ops/arange.h>
#include <c10/core/GradMode.h>
#include <gtest/gtest.h>

#include "model/network/convolutions.h"
#include "model/network/scaffold.h"
#include "tests/support/random_weights.h"

namespace crnn {
namespace {

at::Tensor images(std::int64_t lines, std::int64_t channels, std::int64_t height,
                  std::int64_t width) {
  const at::Tensor ramp = at::arange(lines * channels * height * width, at::kDouble);
  return ramp.square().sin().to(at::kFloat).view({lines, channels, height, width});
}

double difference(const at::Tensor& a, const at::Tensor& b) {
  return a.sub(b).abs().max().item<double>();
}

TEST(Network, ALineDoesNotDependOnItsBatch) {
  const std::vector<int> widths = {8, 9, 10, 11, 37, 80};
  for (const Architecture& architecture :
       {Architecture{Backbone::vgg, 1, 32, 8, 5}, Architecture{Backbone::vgg, 3, 24, 0, 5},
        Architecture{Backbone::vgg, 1, 128, 16, 5}, Architecture{Backbone::resnet, 1, 32, 8, 5}}) {
    const Tensors tensors = to_tensors(random_weights(architecture), at::kCPU);
    const at::Tensor batch = images(std::ssize(widths), architecture.input_channels, 40, 80);
    const NetworkOutput together = run_network(architecture, tensors, batch, widths);
    // Reading takes other paths through the convolutions than training does.
    const c10::NoGradGuard no_grad;
    const NetworkOutput read =
        run_network(architecture, prepared_for_reading(architecture, tensors), batch, widths);
    for (int i = 0; i < std::ssize(widths); ++i) {
      const at::Tensor line = batch.narrow(0, i, 1).narrow(3, 0, widths[i]);
      const at::Tensor alone = run_network(architecture, tensors, line, {&widths[i], 1}).logits;
      ASSERT_EQ(alone.size(0), together.frames[i]);
      for (const at::Tensor& logits : {together.logits, read.logits})
        EXPECT_LT(difference(alone, logits.narrow(1, i, 1).narrow(0, 0, alone.size(0))), 1e-5);
    }
  }
}

TEST(Scaffold, FoldsAwayWithoutChangingTheLogits) {
  const Architecture architecture{Backbone::vgg, 1, 32, 8, 5};
  Weights scaffolded = random_weights(architecture);
  add_scaffold_norms(scaffolded, architecture);
  add_auxiliary_head(scaffolded, architecture);
  scaffolded = with_random_vectors(scaffolded);
  const Weights plain = remove_scaffold(scaffolded, architecture);
  EXPECT_NO_THROW(check_weights(plain, architecture, "plain"));
  EXPECT_NO_THROW(check_scaffolded_weights(scaffolded, architecture, "scaffolded"));

  const auto run = [&](const Weights& weights) {
    return run_network(architecture, to_tensors(weights, at::kCPU), images(2, 1, 32, 60),
                       std::vector{60, 60});
  };
  EXPECT_LT(difference(run(scaffolded).features, run(plain).features), 1e-5);
  EXPECT_LT(difference(run(scaffolded).logits, run(plain).logits), 1e-5);
  EXPECT_GT(difference(run(random_weights(architecture)).features, run(plain).features), 1e-2);
}

}  // namespace
}  // namespace crnn
