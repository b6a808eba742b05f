#include <rapidcheck.h>

#include "app/config/load.h"
#include "app/config/native.h"
#include "tests/support/expect.h"

namespace crnn::app {
namespace {

Config from_yaml(const std::string& yaml) {
  Config config;
  apply_yaml(config, yaml, "c.yaml");
  return config;
}

Config from_arguments(const std::vector<std::string>& arguments) {
  return load_config(split_config_arguments(arguments));
}

TEST(Config, MistakesNameTheirLineAndRemedy) {
  for (const auto& [yaml, part] : std::vector<std::pair<std::string, std::string>>{
           {"seed: 1\ntrain:\n  epoch: 3",
            "c.yaml:3: unknown key train.epoch\n  did you mean train.epochs?"},
           {"batch_size: 3", "did you mean train.batch_size?"},
           {"model: {lr: 3}", "did you mean train.lr?"},
           {"data: {train: [{pth: x}]}", "did you mean data.train.path?"},
           {"train: {steps: -1}", "train.steps is '-1'"},
           {"train: {steps: 1.5}", "whole number"},
           {"train: {lr: .nan}", "train.lr is"},
           {"train: {lr: nan}", "train.lr is"},
           {"precision: fp8", "one of fp32, bf16, fp16"},
           {"seed: 1\nseed: 2", "c.yaml:2: seed is set twice"},
           {"text:\n  charset: #abc", "single quotes"},
           {"text:\n  charset: !abc def", "single quotes"},
           {"text: {charset: {presets: [klingon]}}", "no charset preset 'klingon'"},
           {"data: {train: [{weight: 2}]}", "path and synth"},
           {"data: lines", "a map"},
           {"a: [", "not valid YAML"},
           {"seed: 1\n---\nseed: 2", "second YAML document"},
       }) {
    EXPECT_TRUE(refuses([&] { from_yaml(yaml); }, part)) << yaml;
  }
}

TEST(Config, ACharsetIsTextOrParts) {
  EXPECT_EQ(from_yaml("text: {charset: 01234567}").text.charset, U"01234567");
  EXPECT_EQ(from_yaml("text: {charset: {presets: [digits], chars: '№1'}}").text.charset,
            U"0123456789№");
  EXPECT_EQ(from_yaml("text: {charset: auto}").text.charset, std::nullopt);
  EXPECT_EQ(from_arguments({"text.charset={}[]: #="}).text.charset, U"{}[]: #=");
  EXPECT_EQ(from_arguments({"text.charset={presets: digits}"}).text.charset, U"0123456789");
}

TEST(Config, OverridesTakePathsLiterallyAndListsAsYaml) {
  EXPECT_EQ(from_arguments({"data.train=My Drive/a: b #1"}).data.train.at(0).path,
            "My Drive/a: b #1");
  const Config config = from_arguments({"data.train=[a, {path: b, weight: 3}]", "train.steps=1e3"});
  EXPECT_EQ(config.data.train.at(1).weight, 3);
  EXPECT_EQ(config.train.budget.steps, 1000);
}

TEST(Config, WhatIsPrintedReadsBack) {
  EXPECT_TRUE(rc::check([] {
    Config config = from_yaml(
        "data: {train: [a, {synth: {text: t, lines: 3}, weight: 2}]}\n"
        "init: {freeze: features, head: union}\ntrain: {lr: 1e-5}");
    config.text.charset = *rc::gen::nonEmpty(rc::gen::container<Text>(
        rc::gen::elementOf(Text(U"auto0~ #:'\"\\{!&*\t\u0085\u00A0\u2028\uFEFF\u0301я𝔸"))));
    const Config again = from_yaml(to_yaml(config));
    RC_ASSERT(again.text.charset == config.text.charset);
    RC_ASSERT(to_yaml(again) == to_yaml(config));
  }));
  Config config;
  config.text.charset = U"auto";
  EXPECT_EQ(from_yaml(to_yaml(config)).text.charset, U"auto");
}

}  // namespace
}  // namespace crnn::app
