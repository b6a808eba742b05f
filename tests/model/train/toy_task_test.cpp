// A task that has nothing to do with lines or CTC, trained through the public interface alone.

#include <filesystem>

#include <ATen/ops/zeros.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "data/system/file.h"
#include "data/system/random.h"
#include "model/backends/cpu/backend.h"
#include "model/graph/initialize.h"
#include "model/train/step/loss.h"
#include "model/train/trainer.h"
#include "tests/support/expect.h"
#include "tests/support/toy_map_network.h"

namespace crnn::model {
namespace {

namespace fs = std::filesystem;

constexpr int kSide = 16;
constexpr int kCells = kSide / 2;
constexpr int kImages = 4;
constexpr const char* kKind = "toy";

/// Noise with a darker square in it. The target says which cells lie in the square.
Batch squares(std::uint64_t seed) {
  data::Random random{seed};
  Batch batch{{kSide, kSide, 1, {}, std::vector(kImages, kSide)}, {}};
  std::vector<float> inside;
  for (int image = 0; image < kImages; ++image) {
    const std::uint64_t left = random.below(kCells - 4);
    const std::uint64_t top = random.below(kCells - 4);
    const auto covers = [&](unsigned x, unsigned y) { return x - left < 4 && y - top < 4; };
    for (int i = 0; i < kSide * kSide; ++i) {
      batch.images.pixels.push_back(random.below(150) +
                                    (covers(i % kSide / 2, i / kSide / 2) ? 0 : 100));
    }
    for (int i = 0; i < kCells * kCells; ++i) inside.push_back(covers(i % kCells, i / kCells));
  }
  batch.targets.push_back({{kImages, kCells, kCells}, inside});
  return batch;
}

class CrossEntropy final : public Loss {
  Value compute(const Input& input) const override {
    const at::Tensor odds = input.output.logits.log_softmax(3);
    const at::Tensor loss =
        odds.select(3, 0).lerp(odds.select(3, 1), input.targets[0]).mean().neg();
    return {loss, loss, at::zeros({})};
  }
};

class FindSquares final : public Task {
  Network network() const override { return toy_map_network(); }
  std::shared_ptr<const Loss> loss() const override { return std::make_shared<CrossEntropy>(); }

  BatchMaker batches(std::int64_t /*step*/, const Weights& /*weights*/) override {
    return [](std::uint64_t step) { return std::vector{squares(step)}; };
  }

  // The network is trained in LibTorch and scored on our own kernels, so they must agree.
  Validation validate(const Weights& weights) override {
    const Batch batch = squares(1'000'000);
    auto inside = std::get<std::vector<float>>(batch.targets[0].values).begin();
    double wrong = 0;
    for (const Array& map : cpu_backend(network(), weights, 1).run(batch.images)) {
      for (std::size_t i = 0; i < map.values.size(); i += 2)
        wrong += (map.values[i + 1] > map.values[i]) != (*inside++ > 0);
    }
    const double error = wrong / (kImages * kCells * kCells);
    return {{error, kImages, {{"wrong_cells", error}}}, encode_model(weights)};
  }
  std::string error_name() const override { return "cell error"; }

  std::string encode_model(const Weights& weights) const override {
    return encode_safetensors(weights, metadata_of_kind(kKind));
  }
  Weights parse_model(std::string_view bytes, const std::string& source) const override {
    return parse_safetensors(bytes, source).tensors;
  }
  TensorFile state() const override { return {{}, metadata_of_kind(kKind)}; }
};

class ToyTask : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(root_); }

  TrainingResult train(const std::string& name, bool resume, const Callbacks& callbacks = {}) {
    LoopOptions options;
    options.budget.steps = 120;
    options.val_every = 40;
    options.optimizer.lr = 0.01;
    options.optimizer.weight_decay = 0;
    LoopPlan plan{options,
                  {},
                  Schedule(options, 0, kImages),
                  {.batch_size = kImages, .samples_per_step = kImages}};
    FindSquares task;
    RunFolder folder(root_ / name, resume, /*writer=*/true, {});
    if (!resume) {
      const std::vector<double> counts = {3, 1};
      return start_training(task, plan, initial_weights(toy_map_network(), counts, 1), folder,
                            callbacks);
    }
    const auto check = [](const RunState& state, const std::string& source) {
      require_kind(state.task.metadata, kKind, source);
    };
    const RunState saved = folder.load_state(check).value();
    plan.progress = saved.progress;
    return resume_training(task, plan, saved, folder, callbacks);
  }

  fs::path root_ = fs::temp_directory_path() / ("crnn-toy-task-" + std::to_string(getpid()));
};

TEST_F(ToyTask, LearnsAndReportsThroughItsCallbacks) {
  std::string log;
  std::vector<std::int64_t> validated;
  std::vector<double> fractions;
  const TrainingResult result =
      train("run", false,
            {.log = Log([&](Log::Level, const std::string& message) { log += message; }),
             .progress = [&](const Status& status) { fractions.push_back(status.fraction); },
             .progress_seconds = 0,
             .metrics =
                 [&](const Metrics& metrics) {
                   if (metrics.score) validated.push_back(metrics.step);
                 }});

  EXPECT_FALSE(result.stopped);
  EXPECT_LT(result.progress.best_error, 0.02);  // A map of "outside" everywhere would score 0.25.
  EXPECT_EQ(validated, (std::vector<std::int64_t>{40, 80, 120}));
  EXPECT_EQ(fractions.size(), 119);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_NE(log.find("done: 120 steps"), std::string::npos);
  EXPECT_NE(data::read_file(result.folder / "metrics.jsonl").find("wrong_cells"),
            std::string::npos);
  const std::string file = data::read_file(result.best_model);
  EXPECT_TRUE(
      refuses([&] { parse_model(file, "best"); }, "kind is 'toy', and a 'recognizer' is needed"));
}

TEST_F(ToyTask, StopsWhenAskedAndResumesToTheSameBits) {
  std::int64_t step = 0;
  const TrainingResult first =
      train("stopped", false,
            {.metrics = [&](const Metrics& metrics) { step = metrics.step; },
             .stop = [&] { return step >= 50; }});
  EXPECT_TRUE(first.stopped);
  EXPECT_EQ(first.progress.step, 51);

  const TrainingResult resumed = train("stopped", true);
  const TrainingResult whole = train("whole", false);
  EXPECT_TRUE(resumed.weights == whole.weights);
  EXPECT_FALSE(first.weights == whole.weights);
  EXPECT_EQ(data::read_file(resumed.best_model), data::read_file(whole.best_model));
}

}  // namespace

}  // namespace crnn::model
