#include "app/train/learner.h"

#include <cmath>

#include <ATen/ops/linalg_svd.h>
#include <ATen/ops/ones.h>
#include <ATen/record_function.h>
#include <gtest/gtest.h>

#include "app/train/optimizer.h"
#include "tests/support/random_weights.h"

namespace crnn {
namespace {

constexpr Architecture kTiny{Backbone::vgg, 1, 16, 8, 3};

at::Tensor random_tensor(const Shape& shape) {
  Random random{3};
  Array array = filled(shape, 0);
  for (float& value : array.values) value = static_cast<float>(random.within(1));
  return to_tensors({{"x", array}}, at::kCPU).at("x");
}

TEST(Muon, MatchesItsPolynomialOnTheSingularValuesInFp64) {
  for (const Shape& shape : {Shape{2, 16, 70}, Shape{2, 64, 16}, Shape{1, 32, 32}}) {
    const at::Tensor matrices = random_tensor(shape);
    auto [u, s, vt] = at::linalg_svd(matrices.to(at::kDouble), /*full_matrices=*/false);
    s = s.div(s.norm(2, {1}, /*keepdim=*/true));
    for (int i = 0; i < 5; ++i) s = s.mul(3.4445).add(s.pow(3), -4.7750).add(s.pow(5), 2.0315);
    const at::Tensor expected = u.mul(s.unsqueeze(1)).bmm(vt);
    EXPECT_LT(orthogonalize(matrices).sub(expected).abs().max().item<double>(), 2e-3);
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
  const at::Tensor x = to_tensors({{"x", filled({1}, 2)}}, at::kCPU).at("x").requires_grad_();
  Optimizer optimizer({{"x", x}}, {.kind = kind, .lr = {}, .eps = 1e-4, .weight_decay = {}});
  double expected = 2;
  for (int step = 1; step <= 20; ++step) {
    x.mutable_grad() = x.detach().clone();
    optimizer.step(0.1, at::ones({}));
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

TrainingBatch two_lines() {
  TrainingBatch batch{{32, 48, 1, {}, {48, 48}}, {1, 2, 2}, {2, 1}};
  Random random{1};
  for (int i = 0; i < 2 * 32 * 48; ++i) batch.images.pixels.push_back(random.below(256));
  return batch;
}

StepTotals step_once(Learner& learner, double lr, const TrainingBatch& batch = two_lines()) {
  learner.step({&batch, 1}, lr);
  return learner.take_totals();
}

TEST(Learner, LearnsABatchByHeartInEveryPrecision) {
  for (const Precision precision : {Precision::fp32, Precision::bf16, Precision::fp16}) {
    Learner learner(kTiny, random_weights(kTiny), {}, {}, {"cpu", precision});
    const double first = step_once(learner, 0.02).loss;
    for (int step = 0; step < 150; ++step) step_once(learner, 0.02);
    EXPECT_LT(step_once(learner, 0.02).loss, first / 20) << name_of(precision);
  }
}

TEST(Learner, ANonFiniteStepChangesNothing) {
  for (const OptimizerKind kind :
       {OptimizerKind::muon, OptimizerKind::adam, OptimizerKind::adadelta}) {
    TrainConfig config;
    config.optimizer.kind = kind;
    Learner sound(kTiny, random_weights(kTiny), config, {}, {});
    step_once(sound, 0.01);
    Weights weights = sound.weights();
    weights.at("FeatureExtraction.ConvNet.0.bias").values[0] = INFINITY;
    Learner learner(kTiny, weights, config, {}, {});
    learner.restore_optimizer_state(sound.optimizer_state());

    step_once(learner, 0.01);
    const StepTotals totals = step_once(learner, 0.01);
    EXPECT_EQ(
        std::tuple(totals.loss, totals.applied, totals.non_finite, totals.non_finite_in_a_row),
        std::tuple(0.0, 0, 1, 2));
    EXPECT_TRUE(learner.weights() == weights) << name_of(kind);
    EXPECT_TRUE(learner.optimizer_state() == sound.optimizer_state()) << name_of(kind);
  }
}

/// Counts the operations that would make the host wait for a GPU. Those inside another are the CPU
/// kernels' own business.
struct Waits {
  static inline int depth = 0;
  static inline int count = 0;

  static int during(const std::function<void()>& work) {
    const auto enter = [](const at::RecordFunction& call) -> std::unique_ptr<at::ObserverContext> {
      const std::string_view name = call.name();
      const bool reads = name == "aten::item" || name == "aten::is_nonzero" ||
                         name == "aten::equal" || name == "aten::nonzero" ||
                         name == "aten::masked_select";
      count += depth++ == 0 && reads ? 1 : 0;
      return nullptr;
    };
    const auto leave = [](const at::RecordFunction&, at::ObserverContext*) { --depth; };
    count = 0;
    const auto handle = at::addThreadLocalCallback(
        at::RecordFunctionCallback(enter, leave).scopes({at::RecordScope::FUNCTION}));
    work();
    at::removeCallback(handle);
    return count;
  }
};

TEST(Learner, AStepReadsNoValueBackFromTheDevice) {
  for (const OptimizerKind kind : {OptimizerKind::muon, OptimizerKind::adadelta}) {
    TrainConfig config;
    config.optimizer.kind = kind;
    Learner learner(kTiny, random_weights(kTiny), config, {}, {"cpu", Precision::fp16});
    const std::vector batches = {two_lines(), two_lines()};
    EXPECT_EQ(Waits::during([&] { learner.step(batches, 0.01); }), 0);
    EXPECT_GT(Waits::during([&] { learner.take_totals(); }), 0);
  }
}

TEST(Learner, AnOverflowInFp16LowersTheLossScale) {
  Learner learner(kTiny, random_weights(kTiny), {}, {}, {"cpu", Precision::fp16});
  Weights state = learner.optimizer_state();
  state.at("loss_scale").values[0] = 0x1p30;
  learner.restore_optimizer_state(state);
  const StepTotals totals = step_once(learner, 0.01);
  EXPECT_EQ(totals.applied + totals.non_finite, 0);
  EXPECT_EQ(learner.optimizer_state().at("loss_scale").values[0], 0x1p29);
}

TEST(Learner, ClippingBoundsTheGradientsNorm) {
  TrainConfig config;
  config.optimizer = {
      .kind = OptimizerKind::adam, .lr = {}, .beta1 = 0, .weight_decay = {}, .clip = 0.01};
  Learner learner(kTiny, random_weights(kTiny), config, {}, {});
  step_once(learner, 0);
  double squares = 0;
  for (const auto& [name, array] : learner.optimizer_state()) {
    // With no momentum, Adam's mean is the gradient that it was given.
    for (const double value : array.values) squares += name.ends_with("/mean") ? value * value : 0;
  }
  EXPECT_NEAR(std::sqrt(squares), 0.01, 1e-6);
}

TEST(Learner, FreezingHoldsTheNormsStatisticsToo) {
  const Weights before = random_weights(kTiny);
  Learner learner(kTiny, before, {}, {Part::features}, {});
  step_once(learner, 0.01);
  for (const auto& [name, array] : learner.weights()) {
    EXPECT_EQ(array == before.at(name), name.starts_with("FeatureExtraction")) << name;
  }
}

TEST(Learner, CountsLinesWithTooFewFrames) {
  TrainingBatch batch = two_lines();
  batch.targets.assign(8, 1);
  batch.target_lengths = {7, 1};
  Learner learner(kTiny, random_weights(kTiny), {}, {}, {});
  const StepTotals totals = step_once(learner, 0.01, batch);
  EXPECT_EQ(totals.infeasible, 1);
  EXPECT_EQ(totals.applied, 1);
}

}  // namespace
}  // namespace crnn
