#include "model/train/schedule.h"

#include "model/train/tasks/recognition/recipe.h"
#include "model/train/tasks/recognition/stall_watch.h"
#include "tests/support/expect.h"

namespace crnn::model {
namespace {

Schedule schedule(Budget budget, std::uint64_t epoch_size = 1000) {
  LoopOptions config;
  config.budget = budget;
  return {config, epoch_size, 8};
}

TEST(Schedule, FitsWhicheverBudgetIsGiven) {
  EXPECT_EQ(schedule({}).describe(), "3750 steps");
  EXPECT_EQ(schedule({}, 10).describe(), "1500 steps");
  EXPECT_EQ(schedule({1, {}, {}}, 9).describe(), "2 steps");
  EXPECT_EQ(schedule({{}, 0, {}}).progress(0, 0), 1);
  EXPECT_EQ(schedule({{}, {}, 2}).progress(99'999, 30), 0.25);
  EXPECT_EQ(schedule({{}, 100, 2}).progress(50, 30), 0.5);
  EXPECT_TRUE(refuses([] { schedule({}, 0); }, "train.steps or train.minutes"));
}

TEST(Schedule, IsLongOnlyIfNoBudgetEndsItSoon) {
  EXPECT_FALSE(schedule({}).is_long());
  EXPECT_FALSE(schedule({{}, {}, 0.25}).is_long());
  EXPECT_FALSE(schedule({{}, 1'000'000, 0.25}).is_long());
  EXPECT_FALSE(schedule({{}, 1000, 60}).is_long());
  EXPECT_TRUE(schedule({{}, {}, 60}).is_long());
  EXPECT_TRUE(schedule({}, 1'000'000).is_long());
}

TEST(Schedule, TheRateRisesHoldsAndFalls) {
  const Schedule steps = schedule({{}, 1000, {}});
  EXPECT_DOUBLE_EQ(steps.rate_factor(0, 0), 1.0 / 40);
  EXPECT_DOUBLE_EQ(steps.rate_factor(200, 0), 1);
  EXPECT_DOUBLE_EQ(steps.rate_factor(700, 0), 0.5);
  EXPECT_GT(steps.rate_factor(999, 0), 0);
  EXPECT_DOUBLE_EQ(schedule({{}, {}, 1}).rate_factor(700, 42), 0.5);
}

TEST(Schedule, ASlowValidationComesLessOften) {
  const Schedule timed = schedule({{}, {}, 10});
  EXPECT_TRUE(timed.validation_due({.step = 1, .seconds = 70, .validation_duration = 1}));
  EXPECT_FALSE(timed.validation_due({.step = 1, .seconds = 70, .validation_duration = 10}));
  EXPECT_TRUE(timed.save_due(61, 1));
  EXPECT_FALSE(timed.save_due(61, 10));
}

TEST(StallWatch, WarnsOfAHighFlatLossAndOfNoOther) {
  const auto warnings = [](double (*loss_at)(int)) {
    StallWatch watch(40);
    std::vector<int> steps;
    for (int step = 25; step < 5000; step += 25) {
      if (watch.stalled(step, loss_at(step))) steps.push_back(step);
    }
    return steps;
  };
  EXPECT_EQ(warnings([](int step) { return 3 + 20.0 / step; }), (std::vector{550, 2200}));
  EXPECT_TRUE(warnings([](int step) { return 8000.0 / (step + 1000); }).empty());
  EXPECT_TRUE(warnings([](int) { return 0.2; }).empty());
}

TEST(Recipe, AProcessorTrainsInBf16OnlyWhereThatIsFaster) {
  const Architecture small{.channels = 128};
  const Architecture large{.channels = 256};
  EXPECT_EQ(choose_cpu_precision(large, /*has_bf16=*/false), Precision::fp32);
  EXPECT_EQ(choose_cpu_precision(small, /*has_bf16=*/true), Precision::fp32);
  EXPECT_EQ(choose_cpu_precision(large, /*has_bf16=*/true), Precision::bf16);
}

TEST(Recipe, WeightDecayGrowsAsTheDataShrinksButNotInAFineTune) {
  TrainingOptions config;
  config.init.from.clear();
  const auto decay = [&](double steps) { return choose_weight_decay(config, 0.01, steps); };
  EXPECT_DOUBLE_EQ(decay(400), 0.05);
  EXPECT_DOUBLE_EQ(decay(10), 0.2);
  EXPECT_DOUBLE_EQ(decay(1e6), 0.03);
  EXPECT_DOUBLE_EQ(decay(0), 0.03);
  config.init.from = "base.safetensors";
  EXPECT_DOUBLE_EQ(decay(10), 0.01);
  config.train.optimizer.weight_decay = 0;
  EXPECT_DOUBLE_EQ(decay(10), 0);
}

TEST(Recipe, AGpuTakesLargerBatchesUnlessTheDataIsSmall) {
  EXPECT_EQ(choose_gpu_batch_size(6, 0, 0), 48);
  EXPECT_EQ(choose_gpu_batch_size(6, 100'000, 0), 48);
  EXPECT_EQ(choose_gpu_batch_size(6, 160, 0), 20);
  EXPECT_EQ(choose_gpu_batch_size(6, 10, 0), 6);
  EXPECT_EQ(choose_gpu_batch_size(6, 50, 110), 20);
  EXPECT_EQ(choose_gpu_batch_size(6, 50, 1000), 48);
}

TEST(Recipe, MuonsRateGrowsWithTheBatchUnlessTheUserSetIt) {
  TrainingOptions config;
  config.init.from.clear();
  EXPECT_DOUBLE_EQ(choose_rate(config, 0.5, 1000), 0.009);
  EXPECT_DOUBLE_EQ(choose_rate(config, 2.25, 1000), 0.0135);
  EXPECT_DOUBLE_EQ(choose_rate(config, 100, 1000), 0.018);
  config.train.optimizer.lr = 0.004;
  EXPECT_DOUBLE_EQ(choose_rate(config, 100, 1000), 0.004);
}

TEST(Recipe, FewLinesOfAKnownScriptMoveTheBasesMatricesLess) {
  TrainingOptions config;
  config.init.from = "base";
  for (const auto [lines, fraction] : {std::pair(20, 0.4), {120, 0.6}, {200, 1}, {201, 1}, {0, 1}})
    EXPECT_DOUBLE_EQ(choose_muon_fraction(config, lines, false), fraction) << lines;
  EXPECT_EQ(choose_muon_fraction(config, 20, true), 1);
  config.train.optimizer.lr = 0.004;
  EXPECT_EQ(choose_muon_fraction(config, 20, false), 1);
  config.train.optimizer.muon_fraction = 0.25;
  EXPECT_EQ(choose_muon_fraction(config, 20, false), 0.25);
  config = {};
  config.init.from = "other.safetensors";
  EXPECT_EQ(choose_muon_fraction(config, 20, false), 1);
}

}  // namespace
}  // namespace crnn::model
