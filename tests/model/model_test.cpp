#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/head.h"
#include "model/io/safetensors.h"
#include "tests/support/expect.h"
#include "tests/support/random_weights.h"

namespace crnn::model {
namespace {

Model tiny_model(const Text& characters) {
  Model model{{{family_named("vgg"), 1, 8, 2, static_cast<int>(characters.size()) + 1},
               data::Charset(characters),
               {data::Normalization::nfd, data::Direction::rtl, true},
               {48, 1, data::ResizeFilter::bicubic, 300, data::Padding::max_width, 0.25}},
              {}};
  model.weights = random_weights(network_of(model.spec.architecture));
  return model;
}

/// A class's weights, then its bias.
std::vector<float> head_row(const Model& model, int index) {
  const auto first = model.weights.at("Prediction.weight").values.begin() + 2 * index;
  return {first[0], first[1], model.weights.at("Prediction.bias").values[index]};
}

TEST(Architecture, HasEasyOcrsParameterCount) {
  std::size_t count = 0;
  for (const auto& [name, info] :
       list_tensors(network_of({family_named("vgg"), 1, 256, 256, 97}))) {
    if (name.find("running_") == std::string::npos) count += filled(info.shape, 0).values.size();
  }
  EXPECT_EQ(count, 3'756'416 + 257 * 97);
}

TEST(Architecture, WidthForFramesIsTheNarrowestThatGivesThem) {
  for (const Family& family : families()) {
    const Network network = family.describe({});
    for (int frames = 1; frames < 50; ++frames) {
      const int width = width_for_frames(network, frames);
      EXPECT_GE(feature_extent(network, {32, width}).width, frames);
      EXPECT_LT(feature_extent(network, {32, width - 1}).width, frames);
    }
  }
}

TEST(ModelFile, RoundTripsEverySetting) {
  const Model model = tiny_model(U"\"\\ \u0301𝔸aa");
  EXPECT_TRUE(parse_model(encode_model(model), "m") == model);
}

TEST(ModelFile, NoCutOrChangedHeaderGetsPastOrCrashes) {
  const std::string whole = encode_model(tiny_model(U"ab"));
  data::Random random{1};
  for (int i = 0; i < 300; ++i) {
    const std::string cut = whole.substr(0, random.below(whole.size()));
    EXPECT_TRUE(refuses([&] { parse_model(cut, "m"); }, "m: "));
    std::string changed = whole;
    changed[random.below(whole.find("}}") + 2)] = '\x01';
    if (changed != whole) {
      EXPECT_TRUE(refuses([&] { parse_model(changed, "m"); }, "m: "));
    }
  }
}

TEST(ModelFile, NothingLoadsInPart) {
  const auto refused = [](const auto& damage, const char* part) {
    const Model model = tiny_model(U"ab");
    TensorFile file{model.weights, to_metadata(model.spec)};
    damage(file);
    return refuses([&] { parse_model(encode_safetensors(file.tensors, file.metadata), "m"); },
                   part);
  };
  EXPECT_TRUE(refused([](TensorFile& f) { f.tensors.erase("Prediction.bias"); }, "is missing"));
  EXPECT_TRUE(refused([](TensorFile& f) { f.tensors["x"] = filled({1}, 0); }, "not part"));
  EXPECT_TRUE(refused([](TensorFile& f) { f.tensors["Prediction.bias"].values[0] = NAN; }, "NaN"));
  EXPECT_TRUE(refused([](TensorFile& f) { f.metadata["charset"] = R"(["a"])"; }, "has shape"));
  EXPECT_TRUE(refused([](TensorFile& f) { f.metadata["format_version"] = "99"; }, "update crnn"));
  EXPECT_TRUE(refused([](TensorFile& f) { f.metadata.clear(); }, "not a crnn model"));
}

TEST(Head, RowsFollowTheirCharacters) {
  const Model base = tiny_model(U"abcb");
  Model model = base;
  const HeadChange change = resize_head(model, data::Charset(U"xba"));
  EXPECT_EQ(change.kept, U"ba");
  EXPECT_EQ(change.added, U"x");
  EXPECT_EQ(change.dropped, U"c");
  EXPECT_EQ(head_row(model, 0), head_row(base, 0));
  EXPECT_EQ(head_row(model, 2), head_row(base, 4));
  EXPECT_EQ(head_row(model, 3), head_row(base, 1));
  EXPECT_NO_THROW(check_weights(model.weights, network_of(model.spec.architecture), "m"));
}

TEST(Head, TheSameCharsetChangesNothing) {
  Model model = tiny_model(U"abcb");
  resize_head(model, data::Charset(U"abcb"));
  EXPECT_TRUE(model == tiny_model(U"abcb"));
}

TEST(Head, ANewCharacterNeverWinsUntilTrained) {
  Model model = tiny_model(U"ab");
  resize_head(model, data::Charset(U"abx"));
  data::Random random{1};
  for (int i = 0; i < 1000; ++i) {
    const std::vector<double> input = {random.within(100), random.within(100), 1};
    const auto logit = [&](int index) {
      return std::inner_product(input.begin(), input.end(), head_row(model, index).begin(), 0.0);
    };
    EXPECT_LT(logit(3), std::max({logit(0), logit(1), logit(2)}));
  }
}

}  // namespace
}  // namespace crnn::model
