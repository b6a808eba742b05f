#include <rapidcheck.h>

#include "app/config/easyocr_config.h"
#include "app/config/easyocr_dump.h"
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
  return load_config(split_config_arguments(arguments), {});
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
           {"seed: 1\ntext:\n  charset: \"abc\ntrain:\n  steps: 2\n",
            "c.yaml:3: a quote opens here"},
           {"output: 'abc\nseed: 2", "c.yaml:1: a quote opens here"},
           {"text:\n  charset: !\"#$\"\n", "c.yaml:2: YAML takes the !"},
           {"seed: " + std::string(3'000'000, '['), "nested over"},
           {"? " + std::string(1'000'000, 'k') + "\n: 1", "unknown key"},
           {"seed: 1\n---\nseed: 2", "second YAML document"},
       }) {
    EXPECT_TRUE(refuses([&] { from_yaml(yaml); }, part)) << yaml;
  }
}

TEST(Config, ACharsetIsTextOrParts) {
  EXPECT_EQ(from_yaml("text: {charset: 01234567}").text.charset, U"01234567");
  EXPECT_EQ(from_yaml(R"(text: {charset: "à\_\Nя\_"})").text.charset, U"à\u00A0\u0085я\u00A0");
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

TEST(Config, AnOptTxtOfOursReadsBack) {
  EXPECT_TRUE(rc::check([] {
    const auto any_text = [] {
      return *rc::gen::nonEmpty(rc::gen::container<Text>(
          rc::gen::elementOf(Text(U"a0- #:,'\"\\{[!*\t\n\x1B\u009B\u00A0я"))));
    };
    Config config =
        from_arguments(*rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
            "train.optimizer=adam", "train.optimizer=adadelta", "train.minutes=2", "train.steps=7",
            "train.beta1=0.5", "train.eps=1e-6", "data.augment=2", "data.val=[v, w]",
            "init.freeze=[sequence]", "init.head=reset", "train.accumulate=3", "threads=3",
            "data.workers=2", "data.encoding=koi8-r", "train.weight_decay=0.1")));
    config.data.train = from_yaml(*rc::gen::element<std::string>(
                                      "data.train: [{path: a, weight: 1e-5}, b]",
                                      "data.train: [{synth: {text: t}}]", "data.train: a"))
                            .data.train;
    config.data.train.back().select = data::to_utf8(any_text());
    config.init.from = data::to_utf8(any_text());
    config.output = data::to_utf8(any_text());
    config.train.batch_size = 4;
    config.train.optimizer.lr = 0.009;
    model::ModelSpec spec{
        {.channels = 32, .hidden = *rc::gen::element(0, 16)}, data::Charset(any_text()), {}, {}};
    spec.text.direction = *rc::gen::element(data::Direction::ltr, data::Direction::rtl);
    spec.preprocessing.normalize = *rc::gen::arbitrary<bool>();

    const std::string dump = easyocr_dump(config, spec, "name");
    RC_ASSERT(dump == data::printable(dump));
    Config again =
        config_from_easyocr(model::parse_easyocr_options(dump, "opt.txt", {}).back(), "opt.txt");
    RC_ASSERT(again.text.charset == spec.charset.characters());
    RC_ASSERT(again.text.direction == spec.text.direction);
    RC_ASSERT(again.model.normalize == spec.preprocessing.normalize);
    RC_ASSERT(again.model.padding == spec.preprocessing.padding);
    RC_ASSERT(again.model.hidden == spec.architecture.hidden);
    again.text = {};
    again.model = {};
    RC_ASSERT(to_yaml(again) == to_yaml(config));
  }));
}

}  // namespace

}  // namespace crnn::app
