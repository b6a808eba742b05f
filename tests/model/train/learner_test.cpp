#include "model/train/step/learner.h"

#include <cmath>

#include <ATen/ops/linalg_svd.h>
#include <ATen/ops/ones.h>
#include <gtest/gtest.h>

#include "model/train/optim/optimizer.h"
#include "model/train/tasks/recognition/ctc_loss.h"
#include "tests/support/random_weights.h"

namespace crnn::model {
namespace {

Network tiny() {
  return network_of({family_named("vgg"), 1, 16, 8, 3});
}

at::Tensor random_tensor(const Shape& shape) {
  data::Random random{3};
  Array array = filled(shape, 0);
  for (float& value : array.values) value = static_cast<float>(random.within(1));
  return to_tensors({{"x", array}}, at::kCPU).at("x");
}

TEST(Muon, MatchesItsPolynomialOnTheSingularValuesInFp64) {
  for (const Shape& shape :
       {Shape{2, 16, 70}, Shape{2, 64, 16}, Shape{1, 32, 32}, Shape{1, 300, 80}}) {
    const at::Tensor matrices = random_tensor(shape);
    auto [u, s, vt] = at::linalg_svd(matrices.to(at::kDouble), /*full_matrices=*/false);
    s = s.div(s.norm(2, {1}, /*keepdim=*/true));
    for (int i = 0; i < 5; ++i) s = s.mul(3.4445).add(s.pow(3), -4.7750).add(s.pow(5), 2.0315);
    const at::Tensor expected = u.mul(s.unsqueeze(1)).bmm(vt);
    EXPECT_LT(orthogonalize(matrices).sub(expected).abs().max().item<double>(), 2e-3);
  }
}

TEST(Muon, StaysBoundedOnAGradientWhoseSingularValuesFallSteeply) {
  const auto [u, s, vt] = at::linalg_svd(random_tensor({1, 128, 512}), /*full_matrices=*/false);
  for (const double ratio : {0.1, 0.5, 0.9}) {
    const at::Tensor falling = s.mul(0).add(ratio).cumprod(1);
    const at::Tensor result = orthogonalize(u.mul(falling.unsqueeze(1)).bmm(vt));
    EXPECT_LT(std::get<1>(at::linalg_svd(result, false)).max().item<double>(), 1.3) << ratio;
  }
}

TEST(Muon, StaysBoundedOnAGradientOfRankOne) {
  const at::Tensor outer = random_tensor({1, 128, 1}).bmm(random_tensor({1, 1, 512}));
  const double norm = orthogonalize(outer).norm().item<double>();
  EXPECT_GT(norm, 0.6);
  EXPECT_LT(norm, 1.3);
  EXPECT_EQ(orthogonalize(outer.mul(0)).norm().item<double>(), 0);
}

/// Minimises x^2 / 2 for 20 steps, and compares with `update`, the rule in fp64.
template <typename Update>
void expect_rule(OptimizerKind kind, Update update) {
  const at::Tensor x = to_tensors({{"x", filled({1}, 2)}}, at::kCPU).at("x");
  const at::Tensor gradient = x.clone();
  const auto optimizer = make_optimizer({{"x", x, gradient}},
                                        {.kind = kind, .lr = {}, .eps = 1e-4, .weight_decay = {}});
  double expected = 2;
  for (int step = 1; step <= 20; ++step) {
    gradient.copy_(x);
    optimizer->step(at::ones({}, at::kDouble).mul(0.1), at::ones({}));
    expected -= 0.1 * update(expected, step);
    ASSERT_NEAR(x.item<double>(), expected, 1e-5);
  }
}

TEST(Optimizer, AdamFollowsItsRule) {
  expect_rule(OptimizerKind::adam, [m = 0.0, v = 0.0](double g, int step) mutable {
    m = 0.9 * m + 0.1 * g;
    v = 0.99 * v + 0.01 * g * g;
    return m / (1 - std::pow(0.9, step)) / (std::sqrt(v / (1 - std::pow(0.99, step))) + 1e-4);
  });
}

TEST(Optimizer, AdadeltaFollowsItsRule) {
  expect_rule(OptimizerKind::adadelta, [u = 0.0, v = 0.0](double g, int) mutable {
    v = 0.95 * v + 0.05 * g * g;
    const double update = std::sqrt(u + 1e-4) / std::sqrt(v + 1e-4) * g;
    u = 0.95 * u + 0.05 * update * update;
    return update;
  });
}

data::TrainingBatch two_lines() {
  data::TrainingBatch batch{{32, 48, 1, {}, {48, 48}}, {1, 2, 2}, {2, 1}};
  data::Random random{1};
  for (int i = 0; i < 2 * 32 * 48; ++i) batch.images.pixels.push_back(random.below(256));
  return batch;
}

StepTotals step_once(Learner& learner, double lr, const data::TrainingBatch& batch = two_lines()) {
  learner.step(std::vector{to_ctc_batch(batch)}, lr);
  return learner.take_totals();
}

TEST(Learner, LearnsABatchByHeartInEveryPrecision) {
  for (const Precision precision : {Precision::fp32, Precision::bf16, Precision::fp16}) {
    Learner learner(tiny(), random_weights(tiny()), {ctc_loss(0)}, {"cpu", precision});
    const double first = step_once(learner, 0.02).loss;
    for (int step = 0; step < 150; ++step) step_once(learner, 0.02);
    EXPECT_LT(step_once(learner, 0.02).loss, first / 20) << data::name_of(precision);
  }
}

TEST(Learner, UnevenPartsWeighEachLineAlike) {
  const data::TrainingBatch both = two_lines();
  const auto middle = both.images.pixels.begin() + std::ssize(both.images.pixels) / 2;
  const data::TrainingBatch first{
      {32, 48, 1, {both.images.pixels.begin(), middle}, {48}}, {1, 2}, {2}};
  const data::TrainingBatch second{{32, 48, 1, {middle, both.images.pixels.end()}, {48}}, {2}, {1}};
  const auto after = [](const std::vector<data::TrainingBatch>& parts) {
    // With the norms frozen, a line's gradient does not depend on its company.
    const LearnerOptions options{
        ctc_loss(0),
        {.kind = OptimizerKind::adadelta, .lr = {}, .eps = 1, .weight_decay = {}},
        {Part::features}};
    Learner learner(tiny(), random_weights(tiny()), options, {});
    std::vector<Batch> batches(parts.size());
    std::ranges::transform(parts, batches.begin(), to_ctc_batch);
    learner.step(batches, 1);
    return std::pair(learner.take_totals().loss, learner.weights().at(tiny().head.bias()).values);
  };
  const auto [loss, bias] = after({both, second});
  const auto [expected_loss, expected_bias] = after({first, second, second});
  EXPECT_NEAR(loss, expected_loss, 1e-4);
  for (std::size_t i = 0; i < bias.size(); ++i) EXPECT_NEAR(bias[i], expected_bias[i], 1e-5);
}

TEST(Learner, ANonFiniteStepChangesNothing) {
  for (const OptimizerKind kind :
       {OptimizerKind::muon, OptimizerKind::adam, OptimizerKind::adadelta}) {
    LearnerOptions config{ctc_loss(0)};
    config.optimizer.kind = kind;
    Learner healthy(tiny(), random_weights(tiny()), config, {});
    step_once(healthy, 0.01);
    Weights weights = healthy.weights();
    weights.at("FeatureExtraction.ConvNet.0.bias").values[0] = INFINITY;
    Learner learner(tiny(), weights, config, {});
    learner.restore_optimizer_state(healthy.optimizer_state());

    step_once(learner, 0.01);
    const StepTotals totals = step_once(learner, 0.01);
    EXPECT_EQ(
        std::tuple(totals.loss, totals.applied, totals.non_finite, totals.non_finite_in_a_row),
        std::tuple(0.0, 0, 1, 2));
    EXPECT_TRUE(learner.weights() == weights) << data::name_of(kind);
    EXPECT_TRUE(learner.optimizer_state() == healthy.optimizer_state()) << data::name_of(kind);
  }
}

TEST(Learner, AnOverflowInFp16LowersTheLossScale) {
  Learner learner(tiny(), random_weights(tiny()), {ctc_loss(0)}, {"cpu", Precision::fp16});
  Weights state = learner.optimizer_state();
  state.at("loss_scale").values[0] = 0x1p30;
  learner.restore_optimizer_state(state);
  const StepTotals totals = step_once(learner, 0.01);
  EXPECT_EQ(totals.applied + totals.non_finite, 0);
  EXPECT_EQ(learner.optimizer_state().at("loss_scale").values[0], 0x1p29);
}

TEST(Learner, Fp16StartsItsLossScaleAfreshFromAnotherPrecisionsState) {
  for (const Precision earlier : {Precision::fp32, Precision::bf16}) {
    Learner before(tiny(), random_weights(tiny()), {ctc_loss(0)}, {"cpu", earlier});
    step_once(before, 0.01);
    Learner after(tiny(), before.weights(), {ctc_loss(0)}, {"cpu", Precision::fp16});
    after.restore_optimizer_state(before.optimizer_state());
    EXPECT_EQ(after.optimizer_state().at("loss_scale").values[0], 4096);
  }
}

TEST(Learner, ClippingBoundsTheGradientsNorm) {
  LearnerOptions config{ctc_loss(0)};
  config.optimizer = {
      .kind = OptimizerKind::adam, .lr = {}, .beta1 = 0, .weight_decay = {}, .clip = 0.01};
  Learner learner(tiny(), random_weights(tiny()), config, {});
  step_once(learner, 0);
  double squares = 0;
  for (const auto& [name, array] : learner.optimizer_state()) {
    // With no momentum, Adam's mean is the gradient that it was given.
    for (const double value : array.values) squares += name.ends_with("/mean") ? value * value : 0;
  }
  EXPECT_NEAR(std::sqrt(squares), 0.01, 1e-6);
}

TEST(Learner, FreezingHoldsTheNormsStatisticsToo) {
  const Weights before = random_weights(tiny());
  Learner learner(tiny(), before, {.loss = ctc_loss(0), .frozen = {Part::features}}, {});
  step_once(learner, 0.01);
  for (const auto& [name, array] : learner.weights()) {
    EXPECT_EQ(array == before.at(name), name.starts_with("FeatureExtraction")) << name;
  }
}

TEST(Learner, MuonsFractionScalesTheStepOfTheHiddenMatricesAlone) {
  const Weights before = random_weights(tiny());
  const auto after = [&](double fraction, double lr) {
    LearnerOptions config{ctc_loss(0)};
    config.optimizer.muon_fraction = fraction;
    Learner learner(tiny(), before, config, {});
    step_once(learner, lr);
    return learner.weights();
  };
  const Weights fast = after(1, 0.04);
  const Weights slow = after(1, 0.01);
  const Weights mixed = after(0.25, 0.04);
  const std::string hidden = "FeatureExtraction.ConvNet.8.weight";
  for (const std::string& name : {hidden, tiny().head.weight(), tiny().head.bias()}) {
    ASSERT_FALSE(fast.at(name) == slow.at(name)) << name;
    EXPECT_TRUE(mixed.at(name) == (name == hidden ? slow : fast).at(name)) << name;
  }
}

TEST(Learner, CountsLinesWithTooFewFrames) {
  data::TrainingBatch batch = two_lines();
  batch.targets.assign(8, 1);
  batch.target_lengths = {7, 1};
  Learner learner(tiny(), random_weights(tiny()), {ctc_loss(0)}, {});
  const StepTotals totals = step_once(learner, 0.01, batch);
  EXPECT_EQ(totals.infeasible, 1);
  EXPECT_EQ(totals.applied, 1);
}

}  // namespace
}  // namespace crnn::model
