#include "model/device/torch/diagnosis.h"

#include <fstream>
#include <functional>

#include <gtest/gtest.h>
#include <unistd.h>

#include "model/device/torch/library_paths.h"

namespace crnn::model {
namespace fs = std::filesystem;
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
  expect_finding([](Facts& f) { f.kernels = {{80}, {80}}, f.toolkit = 13'020; }, code,
                 "sm_80 compute_80");
}

TEST(Diagnosis, FindsMismatchedLibraries) {
  const std::string code = "mismatched_libraries";
  expect_finding([](Facts& f) { f.libtorch_toolkit = 12'090; }, code, "LibTorch's CUDA is 12.9");
  expect_finding([](Facts& f) { f.libtorch_toolkit = 0; }, code, "LibTorch's CUDA is none");
  expect_finding([](Facts& f) { f.runtime = 12'040; }, code, "LD_LIBRARY_PATH");
  expect_finding([](Facts& f) { f.cudnn = 91'002; }, code, "9.15.0, but the one loaded is 9.10.2");
}

TEST(Diagnosis, FindsARuntimeOlderThanLibTorchs) {
  const auto with_runtime = [](int runtime) {
    return [=](Facts& f) { f.toolkit = 12'040, f.libtorch_toolkit = 12'080, f.runtime = runtime; };
  };
  expect_finding(with_runtime(12'040), "mismatched_libraries",
                 "12.8, but the runtime loaded is 12.4");
  expect_finding(with_runtime(12'080), "none", "");
  expect_finding(with_runtime(12'090), "none", "");
}

TEST(Diagnosis, FindsLibrariesThatDoNotLoadEvenWithoutACard) {
  const auto change = [](Facts& facts) {
    facts.cards.clear();
    facts.nvidia_hardware = false;
    facts.load_error = "undefined symbol: cudnnCreate";
  };
  expect_finding(change, "libraries_do_not_load", "cudnnCreate");
}

TEST(Diagnosis, NeverAdvisesLosingTheDriver) {
  Facts facts = healthy();
  facts.cudnn = 91'002;
  EXPECT_NE(diagnose(facts, 0).value().remedy.find("unset LD_LIBRARY_PATH"), std::string::npos);
  facts.driver_folder = "/usr/lib64-nvidia";
  const std::string remedy = diagnose(facts, 0).value().remedy;
  EXPECT_NE(remedy.find("set LD_LIBRARY_PATH=/usr/lib64-nvidia,"), std::string::npos);
  for (const std::string& advice : {remedy, failed_self_test("cuda:0", "lstm", "odd").remedy}) {
    EXPECT_EQ(advice.find("unset LD_LIBRARY_PATH"), std::string::npos) << advice;
  }
}

class LibraryPaths : public ::testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder_); }

  fs::path touch(const std::string& name) const {
    fs::path file = folder_ / name;
    fs::create_directories(file.parent_path());
    EXPECT_TRUE(std::ofstream(file).good());
    return file;
  }

  const fs::path folder_ = fs::temp_directory_path() / ("crnn-paths-" + std::to_string(getpid()));
};

TEST_F(LibraryPaths, NameNvrtcInTheWheelsOfLibTorchsOwnCuda) {
  const std::vector cuda12 = {touch("nvidia/nvjitlink/lib/libnvJitLink.so.12"),
                              touch("nvidia/cuda_nvrtc/lib/libnvrtc-builtins.so.12.8"),
                              touch("nvidia/cuda_nvrtc/lib/libnvrtc.so.12")};
  const std::vector cuda13 = {touch("nvidia/cu13/lib/libcublasLt.so.13"),
                              touch("nvidia/cu13/lib/libnvrtc-builtins.so.13.0"),
                              touch("nvidia/cu13/lib/libnvrtc.so.13")};
  touch("nvidia/cu13/lib/libnvrtc.alt.so.13");
  EXPECT_EQ(libraries_to_preload(folder_ / "torch/lib", 12), cuda12);
  EXPECT_EQ(libraries_to_preload(folder_ / "torch/lib", 13), cuda13);
  EXPECT_TRUE(libraries_to_preload(folder_ / "envs/conda/lib", 13).empty());
}

TEST_F(LibraryPaths, TellTheDriversFolderFromAToolkits) {
  const std::string stubs = touch("cuda/lib64/stubs/libcuda.so").parent_path();
  const std::string driver = touch("lib64-nvidia/libcuda.so.1").parent_path();
  EXPECT_EQ(driver_folder_in(stubs + "::" + driver), driver);
  EXPECT_EQ(driver_folder_in(stubs), std::nullopt);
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
}  // namespace crnn::model
