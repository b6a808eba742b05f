// The step and the reader on the stand-in device, against the same on the CPU.

#include <cstdlib>

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/ones.h>
#include <gtest/gtest.h>
#include <opencv2/core.hpp>

#include "data/image/opencv.h"
#include "model/device/open_reader.h"
#include "model/device/torch/start_device.h"
#include "model/graph/training_layers.h"
#include "model/train/step/cuda_graph_cache.h"
#include "model/train/step/learner.h"
#include "model/train/tasks/recognition/ctc_loss.h"
#include "tests/stand_in/device.h"
#include "tests/support/random_weights.h"

namespace crnn::stand_in {
namespace {

using model::OptimizerKind;
using model::Precision;

constexpr int kClasses = 5;
constexpr OptimizerKind kOptimizers[] = {OptimizerKind::muon, OptimizerKind::adam,
                                         OptimizerKind::adadelta};

/// With every layer of the default network. Muon gets tall matrices and wide ones, of several
/// sizes.
model::Learner learner_on(const std::string& device, Precision precision, OptimizerKind kind) {
  const model::Network network = model::network_of({{}, 1, 32, 16, kClasses});
  model::Weights weights = model::random_weights(network);
  model::add_training_norms(weights, network);
  model::add_auxiliary_head(weights, network);
  // Under Adam's usual epsilon, a gradient that is only rounding would make a whole step.
  const model::OptimizerOptions optimizer{
      .kind = kind, .lr = {}, .eps = 1e-4, .weight_decay = 0.1, .muon_fraction = 0.5};
  return {network, weights, {model::ctc_loss(0.3), optimizer}, {device, precision}};
}

/// Each seed has other pixels and labels.
model::Batch random_batch(std::uint64_t seed, int width = 48) {
  data::Random random{seed};
  data::TrainingBatch batch{{32, width, 1, {}, {width, width}}, {}, {}};
  for (int i = 0; i < 2 * 32 * width; ++i) batch.images.pixels.push_back(random.below(256));
  for (int line = 0; line < 2; ++line) {
    const int length = batch.target_lengths.emplace_back(1 + random.below(4));
    for (int i = 0; i < length; ++i) batch.targets.push_back(1 + random.below(kClasses - 1));
  }
  return model::to_ctc_batch(batch);
}

/// Two shapes in turn, with a new rate every time.
model::Weights train(model::Learner& learner, int steps) {
  for (int step = 0; step < steps; ++step) {
    const int width = step % 2 == 0 ? 48 : 64;
    const std::vector batches = {random_batch(2 * step, width), random_batch(2 * step + 1, width)};
    learner.step(batches, 0.001 * (step + 1));
  }
  return learner.weights();
}

double distance(const model::Array& a, const model::Array& b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    squares += std::pow(a.values[i] - b.values[i], 2);
  }
  return std::sqrt(squares);
}

TEST(StandIn, RefusesMixedDevicesAndCountsWaits) {
  const at::Tensor x = at::ones({3}, at::device(at::Device(kDevice)));
  EXPECT_THROW(x.add(at::ones({3})), c10::Error);
  EXPECT_THROW(x.index_select(0, at::ones({1}, at::kLong)), c10::Error);
  EXPECT_EQ(count_during([&] { x.add(1).sum(); }).syncs, 0);
  EXPECT_EQ(count_during([&] { x.add(1).sum(); }).operators, 2);
  EXPECT_EQ(count_during([&] { x.sum().item(); }).syncs, 1);
  EXPECT_EQ(count_during([&] { x.cpu(); }).syncs, 1);
  EXPECT_EQ(count_during([&] { at::ones({3}).to(x.device()); }).syncs, 1);
}

TEST(Step, NeverWaitsAndLaunchesFewOperators) {
  constexpr int kMaxOperators = 250;
  for (const Precision precision : {Precision::fp32, Precision::bf16, Precision::fp16}) {
    for (const OptimizerKind kind : kOptimizers) {
      SCOPED_TRACE(data::name_of(precision) + " " + data::name_of(kind));
      model::Learner learner = learner_on(kDevice, precision, kind);
      const std::vector batches = {random_batch(1)};
      const auto step = [&] { return count_during([&] { learner.step(batches, 0.01); }); };
      const Counts eager = step();
      const Counts captured = step();
      const Counts replayed = step();
      RecordProperty(data::name_of(precision) + "_" + data::name_of(kind), eager.operators);
      EXPECT_EQ(eager.syncs + captured.syncs + replayed.syncs, 0);
      EXPECT_LE(eager.operators, kMaxOperators);
      // Three uploads, two graphs, the statistics and the rate.
      EXPECT_EQ(replayed.operators, 7);
      EXPECT_EQ(count_during([&] { EXPECT_EQ(learner.take_totals().applied, 3); }).syncs, 1);
    }
  }
}

TEST(Step, MovesEachTensorAsTheCpuDoes) {
  for (const OptimizerKind kind : kOptimizers) {
    model::Learner on_cpu = learner_on("cpu", Precision::fp32, kind);
    model::Learner on_device = learner_on(kDevice, Precision::fp32, kind);
    const model::Weights start = on_cpu.weights();
    const model::Weights expected = train(on_cpu, 3);
    for (const auto& [name, array] : train(on_device, 3)) {
      EXPECT_LE(distance(array, expected.at(name)),
                0.02 * distance(start.at(name), expected.at(name)) + 1e-6)
          << data::name_of(kind) << " " << name;
    }
  }
}

TEST(Step, GraphsAndAFailedCaptureGiveTheSameBits) {
  for (const Precision precision : {Precision::bf16, Precision::fp16}) {
    model::Learner with_graphs = learner_on(kDevice, precision, OptimizerKind::muon);
    model::Learner without = learner_on(kDevice, precision, OptimizerKind::muon);
    const model::Weights expected = train(with_graphs, 5);
    setenv("STAND_IN_CAPTURE_FAILS", "1", 1);
    EXPECT_TRUE(train(without, 5) == expected);
    unsetenv("STAND_IN_CAPTURE_FAILS");
    EXPECT_GT(count_during([&] { train(without, 1); }).operators,
              count_during([&] { train(with_graphs, 1); }).operators + 200);
  }
}

TEST(Step, LearnsABatchInBf16WithAnyCudnn) {
  for (const bool old_cudnn : {true, false}) {
    if (old_cudnn) setenv("STAND_IN_OLD_CUDNN", "1", 1);
    model::Learner learner = learner_on(kDevice, Precision::bf16, OptimizerKind::muon);
    unsetenv("STAND_IN_OLD_CUDNN");
    const std::vector batches = {random_batch(1)};
    std::vector<double> losses;
    for (int step = 0; step < 60; ++step) {
      learner.step(batches, 0.02);
      losses.push_back(learner.take_totals().loss);
    }
    EXPECT_GT(losses.back(), 0);
    EXPECT_LT(losses.back(), losses.front() / 10);
  }
}

model::Compute start_device(int threads) {
  return model::start_libtorch({.device = "cuda", .threads = threads},
                               std::make_shared<model::Ranks>(), model::Work::reading, {});
}

TEST(Process, LeavesTheCoresToTheLoaderAndCudnnInFullPrecision) {
  const int usual_threads = at::get_num_threads();
  const model::Compute compute = start_device(3);
  EXPECT_EQ(compute.threads, 3);
  EXPECT_EQ(at::get_num_threads(), 1);
  at::set_num_threads(usual_threads);

  EXPECT_FALSE(at::globalContext().allowTF32CuDNN());
  model::Learner learner = learner_on(kDevice, Precision::bf16, OptimizerKind::muon);
  train(learner, 1);
  EXPECT_FALSE(at::globalContext().allowTF32CuDNN());
}

TEST(Reading, WaitsOnceABatchAndAgreesWithTheCpu) {
  for (const char* family : {"vgg", "resnet"}) {
    model::Model model{
        {{model::family_named(family), 1, 32, 16, kClasses}, data::Charset(U"abcd"), {}, {}}, {}};
    model.weights = model::random_weights(model::network_of(model.spec.architecture));
    std::vector<data::ScaledImage> lines;
    for (const int width : {21, 40, 67, 67, 130}) {
      cv::Mat pixels(32, width, CV_8U);
      cv::RNG(width).fill(pixels, cv::RNG::UNIFORM, 0, 256);
      lines.push_back({data::to_image(pixels), width});
    }
    model::ReadOptions options{.batch_size = 3, .keep_logits = true};
    options.decoding.beam.emplace();
    options.decoding.n_best = 3;
    const std::vector<model::Reading> expected = model::open_reader(model, {}, options).read(lines);
    const model::Reader reader = model::open_reader(model, start_device(1), options);
    std::vector<model::Reading> found;
    EXPECT_EQ(count_during([&] { found = reader.read(lines); }).syncs, 2);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      ASSERT_EQ(found[i].logits.shape, expected[i].logits.shape);
      EXPECT_LT(distance(found[i].logits, expected[i].logits), 1e-4) << family;
    }
  }
}

}  // namespace
}  // namespace crnn::stand_in
