#include <ATen/ops/arange.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/max_pool2d.h>
#include <gtest/gtest.h>

#include "model/backends/cpu/backend.h"
#include "model/backends/torch/backend.h"
#include "model/backends/torch/forward.h"
#include "model/graph/training_layers.h"
#include "tests/support/random_weights.h"
#include "tests/support/toy_map_network.h"

namespace crnn::model {
namespace {

data::ImageBatch random_batch(int channels, int height, const std::vector<int>& widths) {
  data::ImageBatch batch{height, widths.back(), channels, {}, widths};
  data::Random random{1};
  batch.pixels.resize(widths.size() * height * batch.width * channels);
  for (std::uint8_t& pixel : batch.pixels) pixel = random.below(256);
  return batch;
}

double difference(const at::Tensor& a, const at::Tensor& b) {
  return a.sub(b).abs().max().item<double>();
}

TEST(Backends, GiveEachLineWhatTrainingGivesItAlone) {
  const FamilyId vgg = family_named("vgg");
  const FamilyId resnet = family_named("resnet");
  // Whole panels and ragged ones, for the convolutions and for the LSTM.
  for (const Architecture& architecture : {Architecture{vgg, 1, 32, 8, 5},
                                           {vgg, 3, 24, 0, 5},
                                           {vgg, 1, 128, 16, 33},
                                           {vgg, 1, 9, 19, 2},
                                           {resnet, 1, 32, 8, 5},
                                           {family_named("resvgg"), 1, 96, 16, 5},
                                           {resnet, 3, 70, 17, 5}}) {
    const Network network = network_of(architecture);
    const Model model{{architecture, {}, {}, {}}, random_weights(network)};
    const Tensors tensors = to_tensors(model.weights, at::kCPU);
    const data::ImageBatch batch =
        random_batch(architecture.input_channels, 50, {8, 9, 10, 11, 37, 80});
    const at::Tensor images = normalized_images(pixels_of(batch));
    const NetworkOutput masked = forward(network, tensors, images, batch.widths);
    const std::vector<Array> results[] = {
        cpu_backend(model, 1).run(batch), cpu_backend(model, 3).run(batch),
        torch_backend(network_of(model.spec.architecture), model.weights, "cpu", Precision::fp32)
            .run(batch)};
    EXPECT_TRUE(results[0] == results[1]) << "the number of threads changes the bits";
    for (int i = 0; i < std::ssize(batch.widths); ++i) {
      const at::Tensor line = images.narrow(0, i, 1).narrow(3, 0, batch.widths[i]);
      const at::Tensor alone = forward(network, tensors, line).logits.select(1, 0);
      ASSERT_EQ(alone.size(0), masked.frames[i]);
      EXPECT_LT(difference(alone, masked.logits.select(1, i).narrow(0, 0, alone.size(0))), 1e-5);
      for (const std::vector<Array>& logits : results) {
        ASSERT_EQ(logits[i].shape, alone.sizes().vec());
        EXPECT_LT(difference(alone, to_tensors({{"x", logits[i]}}, at::kCPU).at("x")), 1e-5);
      }
    }
  }
}

/// `toy_map_network`, written out in LibTorch's own operators. Gives [rows, columns, classes].
at::Tensor toy_map(const Tensors& tensors, const at::Tensor& image) {
  const auto convolve = [&](const std::string& name, const at::Tensor& x) {
    return at::conv2d(x, tensors.at(name + ".weight"), tensors.at(name + ".bias"), 1, 1).relu();
  };
  const auto norm = [&](const std::string& name) { return tensors.at("down_norm." + name); };
  const at::Tensor fine = at::max_pool2d(convolve("fine", image), 2);
  at::Tensor x = at::conv2d(fine, tensors.at("down.weight"), {}, 1, 1);
  x = at::batch_norm(x, norm("weight"), norm("bias"), norm("running_mean"), norm("running_var"),
                     false, 0, 1e-5, false);
  x = convolve("coarse", at::max_pool2d(x.relu(), 2));
  x = x.repeat_interleave(2, 2).repeat_interleave(2, 3).add(fine).relu();
  x = x.add(convolve("mix", x)).add(x).relu();
  return x[0].permute({1, 2, 0}).matmul(tensors.at("head.weight").t()).add(tensors.at("head.bias"));
}

TEST(Backends, GiveAMapThroughUpsamplingAndSkipConnections) {
  const Network network = toy_map_network();
  const Weights weights = random_weights(network);
  const data::ImageBatch batch = random_batch(1, 12, {4, 20, 32});
  const at::Tensor images = normalized_images(pixels_of(batch));
  for (const Backend& backend : {cpu_backend(network, weights, 2),
                                 torch_backend(network, weights, "cpu", Precision::fp32)}) {
    const std::vector<Array> maps = backend.run(batch);
    for (int i = 0; i < std::ssize(batch.widths); ++i) {
      const at::Tensor expected = toy_map(to_tensors(weights, at::kCPU),
                                          images.narrow(0, i, 1).narrow(3, 0, batch.widths[i]));
      ASSERT_EQ(maps[i].shape, expected.sizes().vec());
      EXPECT_LT(difference(expected, to_tensors({{"x", maps[i]}}, at::kCPU).at("x")), 1e-5);
    }
  }
  EXPECT_EQ(feature_extent(network, {12, 20}), (Extent{6, 10}));
  EXPECT_EQ(feature_extent(network, {12, 22}), (Extent{0, 0}));
}

TEST(Backends, Int8IsNearFp32AndTheSameInAnyBatch) {
  for (const Architecture& architecture : {Architecture{family_named("vgg"), 1, 128, 16, 33},
                                           {family_named("vgg"), 3, 9, 19, 2},
                                           {family_named("resnet"), 3, 70, 17, 5},
                                           {family_named("resvgg"), 1, 96, 16, 9}}) {
    const Model model{{architecture, {}, {}, {}}, random_weights(network_of(architecture))};
    const data::ImageBatch batch = random_batch(architecture.input_channels, 50, {9, 11, 37, 437});
    data::ImageBatch first_three = batch;
    first_three.widths.pop_back();
    const std::vector<Array> exact = cpu_backend(model, 1).run(batch);
    for (const kernels::Int8Kernel& kernel : kernels::int8_kernels()) {
      std::vector<Array> logits = cpu_backend(model, 1, kernel).run(batch);
      for (std::size_t i = 0; i < exact.size(); ++i) {
        const Tensors both = to_tensors({{"int8", logits[i]}, {"fp32", exact[i]}}, at::kCPU);
        const double error = difference(both.at("int8"), both.at("fp32"));
        EXPECT_TRUE(error > 0 && error < 0.03 * both.at("fp32").abs().max().item<double>())
            << kernel.name << ' ' << error;
      }
      logits.pop_back();
      EXPECT_TRUE(logits == cpu_backend(model, 3, kernel).run(first_three)) << kernel.name;
    }
  }
}

TEST(Backends, TilesOfALongLineJoinWithoutASeam) {
  for (const char* family : {"vgg", "resnet"}) {
    const Architecture architecture{family_named(family), 1, 32, 0, 5};
    const Model model{{architecture, {}, {}, {}}, random_weights(network_of(architecture))};
    const data::ImageBatch batch = random_batch(1, 32, {4101, 4400, 8803});
    const std::vector<Array> ours = cpu_backend(model, 2).run(batch);
    const std::vector<Array> whole =
        torch_backend(network_of(model.spec.architecture), model.weights, "cpu", Precision::fp32)
            .run(batch);
    for (std::size_t i = 0; i < whole.size(); ++i) {
      const Tensors both = to_tensors({{"ours", ours[i]}, {"whole", whole[i]}}, at::kCPU);
      EXPECT_LT(difference(both.at("ours"), both.at("whole")), 1e-5) << family << i;
    }
  }
}

TEST(TrainingLayers, FoldAwayWithoutChangingTheLogits) {
  const Network network = network_of({{}, 1, 32, 8, 5});
  Weights trained = random_weights(network);
  add_training_norms(trained, network);
  add_auxiliary_head(trained, network);
  trained = with_random_vectors(trained);
  const Weights plain = fold_training_layers(trained, network);
  EXPECT_NO_THROW(check_weights(plain, network, "plain"));
  EXPECT_NO_THROW(check_weights(trained, with_training_layers(network, trained), "trained"));

  const data::ImageBatch batch = random_batch(1, 32, {60, 60});
  const auto run = [&](const Weights& weights) {
    return forward(with_training_layers(network, weights), to_tensors(weights, at::kCPU),
                   normalized_images(pixels_of(batch)));
  };
  EXPECT_LT(difference(run(trained).features, run(plain).features), 1e-5);
  EXPECT_LT(difference(run(trained).logits, run(plain).logits), 1e-5);
  EXPECT_GT(difference(run(random_weights(network)).features, run(plain).features), 1e-2);
}

}  // namespace
}  // namespace crnn::model
