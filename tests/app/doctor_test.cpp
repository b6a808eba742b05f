#include <functional>

#include <gtest/gtest.h>

#include "app/runtime/doctor/diagnosis.h"

namespace crnn::app {
namespace {

Facts healthy() {
  return {"2.10.0",
          13'000,
          13'000,
          13'000,
          13'000,
          91'500,
          92'000,
          {{75, 80, 90}, {90}},
          {{75, 80, 90, 120}, {}},
          true,
          {},
          "",
          {{"H100", 90, 80'000}}};
}

void expect_finding(const std::function<void(Facts&)>& change, const std::string& code,
                    const std::string& advice) {
  Facts facts = healthy();
  change(facts);
  const Finding finding = diagnose(facts, 0).value_or(Finding{"none", "", ""});
  EXPECT_EQ(finding.code, code);
  EXPECT_NE((finding.cause + finding.remedy).find(advice), std::string::npos) << finding.remedy;
}

TEST(Diagnosis, PassesWhatWorks) {
  expect_finding([](Facts&) {}, "none", "");
  expect_finding([](Facts& f) { f.cards[0].architecture = 89; }, "none", "");
  expect_finding([](Facts& f) { f.cards[0].architecture = 121; }, "none", "");
  expect_finding([](Facts& f) { f.toolkit = 13'020; }, "none", "");
  expect_finding([](Facts& f) { f.nvidia_hardware = false; }, "none", "");
  expect_finding([](Facts& f) { f.libtorch_kernels = {}; }, "none", "");
}

TEST(Diagnosis, ExplainsWhyThereIsNoCard) {
  const auto without_cards = [](const std::function<void(Facts&)>& change) {
    return [=](Facts& facts) {
      facts.cards.clear();
      change(facts);
    };
  };
  expect_finding(without_cards([](Facts& f) { f.nvidia_hardware = false; }), "no_card", "cpu");
  expect_finding(without_cards([](Facts& f) { f.toolkit = 0; }), "cpu_build", "setup.sh cuda13");
  expect_finding(without_cards([](Facts& f) { f.driver = 0; }), "no_driver", "--gpus all");
  expect_finding(without_cards([](Facts& f) { f.driver = 12'040; }), "old_driver",
                 "580 or later, or run scripts/setup.sh cuda12");
  expect_finding(without_cards([](Facts& f) { f.visible_devices = "-1"; }), "cards_hidden",
                 "='-1'");
  expect_finding(without_cards([](Facts& f) { f.cuda_error = "odd"; }), "cuda_error", "odd");
  EXPECT_EQ(diagnose(healthy(), 1).value().cause, "the last card is cuda:0");
}

TEST(Diagnosis, NamesWhatWasNotCompiledForTheCard) {
  const std::string code = "card_not_compiled_for";
  expect_finding([](Facts& f) { f.cards[0].architecture = 61; }, code, "setup.sh cuda12");
  expect_finding([](Facts& f) { f.cards[0].architecture = 100; }, code,
                 "LibTorch is compiled for sm_75");
  expect_finding([](Facts& f) { f.kernels = {{80}, {}}; }, code, "ARCHITECTURES=90");
  // A driver cannot compile PTX from a newer toolkit.
  expect_finding(
      [](Facts& f) {
        f.kernels = {{80}, {80}}, f.toolkit = 13'020;
      },
      code, "sm_80 compute_80");
}

TEST(Diagnosis, FindsMismatchedLibraries) {
  const std::string code = "mismatched_libraries";
  expect_finding([](Facts& f) { f.libtorch_toolkit = 12'090; }, code, "LibTorch's CUDA is 12.9");
  expect_finding([](Facts& f) { f.libtorch_toolkit = 0; }, code, "LibTorch's CUDA is none");
  expect_finding([](Facts& f) { f.runtime = 12'040; }, code, "LD_LIBRARY_PATH");
  expect_finding([](Facts& f) { f.cudnn = 91'002; }, code, "9.15.0, but the one loaded is 9.10.2");
}

TEST(Architectures, AreReadAsCMakeAndNvccWriteThem) {
  EXPECT_EQ(describe(parse_architectures("75-real,90a,120-virtual")),
            "sm_75 sm_90 compute_90 compute_120");
  EXPECT_EQ(describe(parse_architectures(
                "  - CUDA Runtime 13.0\n  - NVCC architecture flags: -gencode;"
                "arch=compute_75,code=sm_75;-gencode;arch=compute_120,code=compute_120")),
            "sm_75 compute_120");
  EXPECT_EQ(describe(parse_architectures("native")), "unknown");
}

}  // namespace
}  // namespace crnn::app
