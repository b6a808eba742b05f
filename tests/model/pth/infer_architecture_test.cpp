#include "model/easyocr/infer_architecture.h"

#include <cmath>

#include "tests/model/pth/helpers.h"

namespace crnn::model {
namespace {

constexpr Architecture kSmall{.channels = 8, .hidden = 2, .classes = 3};

testing::AssertionResult is_refused(const Weights& weights, const std::string& part) {
  return refuses([&] { infer_architecture(weights, "base.pth"); }, part);
}

Weights small_with(const std::string& name, const Array& array) {
  Weights weights = zero_weights(kSmall);
  weights[name] = array;
  return weights;
}

TEST(InferArchitecture, FindsEveryKindOfNetwork) {
  for (const FamilyId backbone : {family_named("vgg"), family_named("resnet")}) {
    for (const int channels : {16, 37}) {
      for (const int hidden : {0, 5}) {
        const Architecture architecture{backbone, hidden == 0 ? 3 : 1, channels, hidden, 7};
        EXPECT_EQ(infer_architecture(zero_weights(architecture), "base.pth"), architecture);
      }
    }
  }
}

TEST(InferArchitecture, NamesTheTensorAndConfigKeyOfOtherNetworks) {
  for (const auto& [name, key] : std::map<std::string, std::string>{
           {"Transformation.GridGenerator.P_hat", "(Transformation: TPS)"},
           {"FeatureExtraction.ConvNet.3.wgf_u.weight", "(FeatureExtraction: RCNN)"},
           {"Prediction.attention_cell.i2h.weight", "(Prediction: Attn)"}}) {
    EXPECT_TRUE(is_refused(small_with(name, zeros({1})), "base.pth: tensor '" + name + "'"));
    EXPECT_TRUE(is_refused(small_with(name, zeros({1})), key));
  }
}

TEST(InferArchitecture, RefusesAnyMissingTensor) {
  for (const auto& [name, info] : list_tensors(network_of(kSmall))) {
    Weights weights = zero_weights(kSmall);
    weights.erase(name);
    EXPECT_TRUE(is_refused(weights, "'" + name + "' is missing"));
  }
}

TEST(InferArchitecture, RefusesStrayMisshapenAndNonFiniteTensors) {
  EXPECT_TRUE(is_refused(small_with("Extra.weight", zeros({1})), "'Extra.weight'"));
  EXPECT_TRUE(is_refused(small_with("Prediction.weight", zeros({})), "'Prediction.weight'"));
  EXPECT_TRUE(is_refused(small_with("Prediction.weight", zeros({1, 2})), "at least 2"));
  EXPECT_TRUE(is_refused(small_with("Prediction.bias", {{3}, {0, NAN, 0}}), "NaN"));
  EXPECT_TRUE(is_refused(small_with("FeatureExtraction.ConvNet.0.weight", zeros({1, 2, 3, 3})),
                         "images of 2 channels"));
}

}  // namespace
}  // namespace crnn::model
