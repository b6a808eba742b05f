// The autograd wrapper, against LibTorch's own CTC in fp64.
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/allclose.h>
#include <ATen/ops/ctc_loss.h>
#include <ATen/ops/equal.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>
#include <gtest/gtest.h>

#include "ctc/torch/loss.h"

namespace crnn::ctc {
namespace {

at::Tensor integers(const std::vector<std::int64_t>& values) {
  return at::tensor(at::IntArrayRef(values), at::kLong);
}

struct Outcome {
  at::Tensor value;
  at::Tensor gradient;
};

class CtcTorch : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
#ifndef CRNN_CTC_CUDA
    if (GetParam() == "cuda") GTEST_SKIP() << "built with CRNN_CUDA=OFF";
#endif
    if (GetParam() == "cuda" && !at::hasCUDA()) GTEST_SKIP() << "LibTorch finds no GPU";
    at::manual_seed(1);
    logits_ = (3 * at::randn({12, 4, 21})).to(device());
  }

  static at::Device device() { return {GetParam()}; }

  Loss ours(const at::Tensor& logits, const LossOptions& options = {}) const {
    return loss(logits, targets_, input_lengths_, target_lengths_, options);
  }

  // Through a square, so that the upstream gradient is not 1 and differs between samples.
  static Outcome differentiate(const at::Tensor& value, const at::Tensor& leaf) {
    (value.square().sum() / 64).backward();
    return {value.detach().cpu().to(at::kDouble), leaf.grad().cpu().to(at::kDouble)};
  }

  Outcome run_ours(const at::Tensor& logits, const LossOptions& options = {}) const {
    const at::Tensor leaf = logits.detach().requires_grad_();
    return differentiate(ours(leaf, options).value, leaf);
  }

  Outcome run_theirs(const at::Tensor& logits, const LossOptions& options = {}) const {
    const at::Tensor leaf = logits.detach().cpu().to(at::kDouble).requires_grad_();
    const std::int64_t reduction = options.reduction == Reduction::none  ? at::Reduction::None
                                   : options.reduction == Reduction::sum ? at::Reduction::Sum
                                                                         : at::Reduction::Mean;
    return differentiate(
        at::ctc_loss(leaf.log_softmax(2), targets_, input_lengths_, target_lengths_, options.blank,
                     reduction, options.zero_infinity),
        leaf);
  }

  // allclose() is false at a NaN.
  static void expect_close(const Outcome& actual, const Outcome& expected, double rounding = 0) {
    ASSERT_EQ(actual.value.sizes(), expected.value.sizes());
    ASSERT_EQ(actual.gradient.sizes(), expected.gradient.sizes());
    EXPECT_TRUE(at::allclose(actual.value, expected.value, 1e-5, 0));
    const auto largest = expected.gradient.abs().max().item<double>();
    EXPECT_TRUE(at::allclose(actual.gradient, expected.gradient, rounding, 2e-5 * largest));
  }

  void expect_refusal(const at::Tensor& logits, const std::string& part,
                      const LossOptions& options = {}) const {
    try {
      ours(logits, options);
      ADD_FAILURE() << "nothing said '" << part << "'";
    } catch (const std::invalid_argument& error) {
      EXPECT_NE(std::string(error.what()).find(part), std::string::npos) << error.what();
    }
  }

  at::Tensor logits_;
  at::Tensor targets_ = integers({3, 3, 7, 1, 0, 0, 0, 0, 5, 9, 0, 0, 2, 4, 2, 0}).view({4, 4});
  at::Tensor input_lengths_ = integers({12, 5, 9, 3});
  at::Tensor target_lengths_ = integers({4, 0, 2, 3});
};

TEST_P(CtcTorch, MatchesLibTorchUnderEveryReductionAndBlank) {
  for (const Reduction reduction : {Reduction::none, Reduction::sum, Reduction::mean}) {
    for (const std::int64_t blank : {0, 20}) {
      const LossOptions options{.blank = blank, .reduction = reduction};
      expect_close(run_ours(logits_, options), run_theirs(logits_, options));
    }
  }
}

TEST_P(CtcTorch, Takes16BitLogits) {
  for (const at::ScalarType type : {at::kBFloat16, at::kHalf}) {
    const at::Tensor logits = logits_.to(type);
    EXPECT_EQ(ours(logits).value.scalar_type(), at::kFloat);
    expect_close(run_ours(logits), run_theirs(logits), type == at::kHalf ? 0x1p-11 : 0x1p-8);
  }
}

TEST_P(CtcTorch, TakesAnyStrides) {
  for (const at::Tensor& logits :
       {logits_.permute({1, 0, 2}).contiguous().permute({1, 0, 2}),
        logits_.permute({2, 1, 0}).contiguous().permute({2, 1, 0}), logits_.slice(2, 1, 12),
        logits_.slice(2, 0, 21, 2), logits_.slice(1, 0, 1).expand({12, 4, 21})}) {
    expect_close(run_ours(logits), run_theirs(logits));
  }
  Outcome batch_first = run_ours(logits_.transpose(0, 1).contiguous(), {.batch_first = true});
  batch_first.gradient = batch_first.gradient.transpose(0, 1);
  expect_close(batch_first, run_theirs(logits_));
}

TEST_P(CtcTorch, TakesLabelsInEveryForm) {
  const Outcome expected = run_ours(logits_);
  const at::Tensor strided = targets_.t().contiguous().t();
  for (const at::Tensor& targets : {strided, integers({3, 3, 7, 1, 5, 9, 2, 4, 2})}) {
    for (int form = 0; form < 8; ++form) {
      const at::Device host = at::kCPU;
      targets_ = targets.to((form & 1) != 0 ? device() : host, form < 4 ? at::kInt : at::kLong);
      target_lengths_ = target_lengths_.to((form & 2) != 0 ? device() : host, at::kInt);
      const Outcome actual = run_ours(logits_);
      EXPECT_TRUE(at::equal(actual.value, expected.value)) << form;
      EXPECT_TRUE(at::equal(actual.gradient, expected.gradient)) << form;
    }
  }
}

TEST_P(CtcTorch, ReportsAnInfeasibleSample) {
  input_lengths_ = integers({4, 5, 9, 3});
  const Loss result = ours(logits_);
  EXPECT_TRUE(result.value.isposinf().item<bool>());
  EXPECT_EQ(result.status.scalar_type(), at::kInt);
  EXPECT_EQ(result.status.device(), logits_.device());
  EXPECT_TRUE(at::equal(result.status.cpu().to(at::kLong), integers({1, 0, 0, 0})));
  const LossOptions options{.zero_infinity = true};
  expect_close(run_ours(logits_, options), run_theirs(logits_, options));
}

TEST_P(CtcTorch, DoesNotHideNaN) {
  logits_[2][0][15].fill_(std::nan(""));
  const Outcome outcome = run_ours(logits_, {.zero_infinity = true});
  EXPECT_TRUE(outcome.value.isnan().item<bool>());
  EXPECT_TRUE(outcome.gradient.select(1, 0).isnan().all().item<bool>());
}

TEST_P(CtcTorch, BuildsNoGraphInValidation) {
  const at::Tensor leaf = logits_.clone().requires_grad_();
  const Loss training = ours(leaf);
  EXPECT_FALSE(training.status.requires_grad());
  EXPECT_FALSE(ours(logits_).value.requires_grad());
  {
    const c10::NoGradGuard guard;
    EXPECT_FALSE(ours(leaf).value.requires_grad());
  }
  const c10::InferenceMode guard;
  EXPECT_TRUE(at::equal(ours(logits_.clone()).value, training.value));
}

TEST_P(CtcTorch, GoesBackwardTwiceAfterTheLabelsAreGone) {
  const at::Tensor leaf = logits_.clone().requires_grad_();
  const at::Tensor value = ours(leaf, {.reduction = Reduction::none}).value.sum();
  value.backward({}, /*retain_graph=*/true);
  const at::Tensor once = leaf.grad().clone();
  targets_.fill_(-1);
  value.backward();
  EXPECT_TRUE(at::equal(leaf.grad(), 2 * once));
}

TEST_P(CtcTorch, TakesAnEmptyBatch) {
  const at::Tensor none = integers({});
  const at::Tensor leaf = logits_.slice(1, 0, 0).clone().requires_grad_();
  const at::Tensor value = loss(leaf, none, none, none, {.reduction = Reduction::sum}).value;
  value.backward();
  EXPECT_EQ(value.item<float>(), 0);
  EXPECT_EQ(leaf.grad().sizes(), leaf.sizes());
}

TEST_P(CtcTorch, ExplainsBadArguments) {
  expect_refusal(logits_[0], "3 dimensions, not shape [4, 21]");
  expect_refusal(logits_.to(at::kDouble), "the kernels compute in fp32");
  expect_refusal(logits_.to(at::kLong), "fp32, bf16 or fp16, not Long");
  expect_refusal(logits_.slice(1, 0, 3), "input_lengths must have shape [3], not [4]");
  expect_refusal(logits_, "blank is 21, outside 0 to 20", {.blank = 21});
  expect_refusal(logits_.slice(2, 0, 9), "label 1 of sample 2 is 9, outside 0 to 8");
  expect_refusal(logits_.slice(0, 0, 10), "input_lengths[0] is 12, outside 0 to 10");
  target_lengths_ = integers({1, 0, -2, 1});
  expect_refusal(logits_, "target_lengths[2] is -2, outside 0 to 4");
  targets_ = targets_.to(at::kFloat);
  expect_refusal(logits_, "targets must be int32 or int64, not Float");
}

INSTANTIATE_TEST_SUITE_P(Ctc, CtcTorch, ::testing::Values("cpu", "cuda"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace crnn::ctc
