#include <set>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "data/dataset/distorted_source.h"
#include "data/dataset/training_batch.h"
#include "data/system/prefetcher.h"
#include "data/system/random.h"

namespace crnn::data {
namespace {

/// Line i is `narrowest` + i x `growth` wide, and its label needs every frame that it has.
class Ramp final : public Source {
 public:
  Ramp(std::uint64_t size, int narrowest, int growth)
      : size_(size), narrowest_(narrowest), growth_(growth) {}
  std::optional<std::uint64_t> size() const override { return size_; }
  int expected_width(std::uint64_t index) const override { return narrowest_ + growth_ * index; }
  Line line(std::uint64_t index, const Preprocessing&) const override {
    const int width = expected_width(index);
    return {{Image({width, 32}, 1, index % 256), width}, Text((width / 4 + 1) / 2, U'a')};
  }

 private:
  std::uint64_t size_;
  int narrowest_;
  int growth_;
};

TEST(DistortedSource, StretchesBothWaysAndAsItForetells) {
  const auto plain = std::make_shared<Ramp>(200, 100, 0);
  const DistortedSource source(plain, {.stretch = 0.2, .augment = 1, .seed = 1});
  std::set<int> widths;
  for (std::uint64_t i = 0; i < 200; ++i) {
    const Line line = source.line(i, {});
    EXPECT_EQ(line.image.width, source.expected_width(i));
    EXPECT_EQ(line.image.width, line.image.pixels.width);
    EXPECT_EQ(line.label, plain->line(i, {}).label);
    widths.insert(line.image.width);
  }
  EXPECT_NEAR(*widths.begin(), 82, 1);
  EXPECT_NEAR(*widths.rbegin(), 122, 1);
}

TEST(DistortedSource, GivesOnlyWidthsThatTheModelTakes) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed, bool fixed) {
    const int width = *rc::gen::inRange(kMinWidth, 40);
    const DistortedSource source(std::make_shared<Ramp>(1, width, 0), {0.5, 1, seed});
    const Padding padding = fixed ? Padding::max_width : Padding::margin;
    const ScaledImage image = source.line(0, {.max_width = width, .padding = padding}).image;
    RC_ASSERT(image.pixels.width <= image.width);
    RC_ASSERT(image.width >= kMinWidth);
    if (fixed) RC_ASSERT(image.width == width);
  }));
}

TEST(Shuffle, IsAPermutation) {
  EXPECT_TRUE(rc::check([](std::uint64_t key) {
    const auto count = *rc::gen::inRange<std::uint64_t>(1, 300);
    std::set<std::uint64_t> seen;
    for (std::uint64_t i = 0; i < count; ++i) seen.insert(shuffled(i, count, key));
    RC_ASSERT(seen.size() == count);
    RC_ASSERT(*seen.rbegin() == count - 1);
  }));
}

TEST(Sampler, AnEpochHasEveryLineOnceInBatchesOfLikeWidth) {
  const Sampler sampler({{std::make_shared<Ramp>(96, 20, 1)}}, 4, 1);
  std::vector<std::uint64_t> order;
  for (int step = 0; step < 48; ++step) {
    const std::vector<Draw> batch = sampler.batch(step);
    EXPECT_EQ(batch.back().index - batch.front().index, 3);
    for (const Draw& draw : batch) order.push_back(draw.index);
  }
  EXPECT_EQ(std::set(order.begin(), order.begin() + 96).size(), 96);
  EXPECT_EQ(std::set(order.begin() + 96, order.end()).size(), 96);
  EXPECT_FALSE(std::equal(order.begin(), order.begin() + 96, order.begin() + 96));
}

TEST(Sampler, WeightsFillTheirShareOfEveryBatch) {
  const auto small = std::make_shared<Ramp>(7, 100, 0);
  const Sampler sampler({{small, 0.75}, {std::make_shared<Ramp>(500, 100, 0), 0.25}}, 8, 1);
  for (int step = 0; step < 200; ++step) {
    EXPECT_EQ(std::ranges::count(sampler.batch(step), small.get(), &Draw::source), 6);
  }
}

TEST(Sampler, GivesTheSameBatchesToAnyThreadsInAnyOrder) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    constexpr std::size_t kBatches = 40;
    const auto source = std::make_shared<Ramp>(*rc::gen::inRange(1, 60), 20, 1);
    const Sampler alone({{source}}, 3, seed);
    const Sampler shared({{source}}, 3, seed);
    const auto number = [&](std::size_t i) { return shuffled(i, kBatches, seed); };
    const auto batches =
        parallel_map(kBatches, 5, [&](std::size_t i) { return shared.batch(number(i)); });
    for (std::size_t i = 0; i < kBatches; ++i) {
      RC_ASSERT(
          std::ranges::equal(batches[i], alone.batch(number(i)), {}, &Draw::seed, &Draw::seed));
    }
  }));
}

TEST(Sampler, ThreadsMeasureAGroupTogether) {
  /// Gives no width until two threads have asked for one, or it is plain that they never will.
  struct Meeting final : Source {
    std::optional<std::uint64_t> size() const override { return 8; }
    Line line(std::uint64_t, const Preprocessing&) const override { return {}; }
    int expected_width(std::uint64_t) const override {
      std::unique_lock lock(mutex);
      threads.insert(std::this_thread::get_id());
      arrived.notify_all();
      arrived.wait_for(lock, std::chrono::seconds(5), [&] { return threads.size() == 2; });
      return 100;
    }
    mutable std::mutex mutex;
    mutable std::condition_variable arrived;
    mutable std::set<std::thread::id> threads;
  };
  const auto source = std::make_shared<Meeting>();
  const Sampler sampler({{source}}, 2, 1);
  parallel_map(2, 2, [&](std::size_t i) { return sampler.batch(i); });
  EXPECT_EQ(source->threads.size(), 2);
}

BatchSettings settings(double augment) {
  return {Charset(U"a"), Direction::ltr, {}, [](int frames) { return 4 * frames; }, augment};
}

TEST(TrainingBatch, DependsOnlyOnTheSeedAndStep) {
  const auto pixels = [](std::uint64_t seed, std::initializer_list<int> steps) {
    const Sampler sampler({{std::make_shared<Ramp>(50, 20, 3)}}, 4, seed);
    TrainingBatch batch;
    for (const int step : steps) batch = make_training_batch(sampler.batch(step), settings(1));
    return batch.images.pixels;
  };
  EXPECT_EQ(pixels(1, {30}), pixels(1, {0, 99, 29, 30}));
  EXPECT_NE(pixels(1, {30}), pixels(2, {30}));
}

TEST(TrainingBatch, AugmentationNeverMakesALabelInfeasible) {
  const Sampler sampler({{std::make_shared<Ramp>(50, 20, 13)}}, 1, 1);
  for (int step = 0; step < 200; ++step) {
    const TrainingBatch batch = make_training_batch(sampler.batch(step), settings(4));
    EXPECT_GE(batch.images.widths[0] / 4, 2 * batch.target_lengths[0] - 1);
  }
}

TEST(TrainingBatch, ItsSharesAreItsLinesAtItsWidth) {
  const Sampler sampler({{std::make_shared<Ramp>(50, 20, 13)}}, 6, 1);
  BatchSettings roomy = settings(1);
  roomy.width_for_frames = [](int frames) { return frames; };
  for (int step = 0; step < 20; ++step) {
    const ImageBatch whole = make_training_batch(sampler.batch(step), roomy).images;
    const ImageBatch share = make_training_batch(sampler.batch(step), roomy, {1, 3}).images;
    ASSERT_EQ(share.widths, std::vector(2, whole.width));
    const int line = whole.height * whole.width;
    EXPECT_TRUE(
        std::equal(share.pixels.begin() + line, share.pixels.end(), &whole.pixels[4 * line]));
  }
}

TEST(TrainingBatch, ComesInFewWidthsOnRequest) {
  const Sampler sampler({{std::make_shared<Ramp>(200, 20, 10)}}, 1, 1);
  BatchSettings few = settings(0);
  few.few_widths = true;
  std::set<int> widths;
  for (int step = 0; step < 200; ++step) {
    const int own = 20 + 10 * sampler.batch(step)[0].index;
    const int width = make_training_batch(sampler.batch(step), few).images.width;
    EXPECT_LE(width, std::max(own + 32, own * 9 / 8));
    widths.insert(width);
  }
  EXPECT_EQ(widths.size(), 32);
}

TEST(ImageBatch, PadsWithEachLinesLastColumn) {
  Image narrow({2, 1});
  narrow.samples = {1, 2};
  const ImageBatch batch = pack_images(std::vector<ScaledImage>{{narrow, 3}, {narrow, 5}});
  ASSERT_EQ(batch.width, kWidthStep);
  EXPECT_EQ(batch.widths, (std::vector{3, 5}));
  EXPECT_EQ(batch.pixels[kWidthStep], 1);
  EXPECT_EQ(std::ranges::count(batch.pixels, 2), 2 * kWidthStep - 2);
}

TEST(ImageBatch, AVeryWideLineGoesAlone) {
  using Groups = std::vector<std::vector<std::size_t>>;
  EXPECT_EQ(group_by_width(std::vector{50, 9000, 10, 30, 20}, 3), (Groups{{2, 4, 3}, {0}, {1}}));
}

TEST(Prefetcher, KeepsOrderAndHandsErrorsToTheirOwnIndex) {
  Prefetcher<std::uint64_t> items(
      [](std::uint64_t index) { return index == 500 ? throw std::runtime_error("bad") : index; },
      {.workers = 4, .lookahead = 7, .first = 10});
  for (std::uint64_t index = 10; index < 500; ++index) ASSERT_EQ(items.next(), index);
  EXPECT_THROW(items.next(), std::runtime_error);
  EXPECT_EQ(items.next(), 501);
}

}  // namespace
}  // namespace crnn::data
