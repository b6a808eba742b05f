#include <algorithm>
#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/output/text_output.h"
#include "app/runtime/compute.h"
#include "app/runtime/doctor/diagnosis.h"
#include "app/runtime/doctor/self_test.h"
#include "app/runtime/libtorch.h"

namespace crnn::app {
namespace {

struct DoctorCommand {
  bool json = false;
};

void add_flags(CLI::App& app, DoctorCommand& command) {
  app.description("Check the build, the driver and each card");
  app.footer("Example:\n  crnn doctor --json");
  app.add_flag("--json", command.json, "Print JSON");
}

using Json = nlohmann::ordered_json;

Json describe_build(const Facts& facts) {
  Json build = {{"crnn", CRNN_VERSION}, {"libtorch", facts.libtorch}};
  build["cuda"] = cuda_version(facts.toolkit);
  if (facts.toolkit == 0) return build;
  build["architectures"] = describe(facts.kernels);
  build["libtorch_cuda"] = cuda_version(facts.libtorch_toolkit);
  build["libtorch_architectures"] = describe(facts.libtorch_kernels);
  build["driver_cuda"] = cuda_version(facts.driver);
  build["runtime"] = cuda_version(facts.runtime);
  build["cudnn"] = cudnn_version(facts.cudnn);
  return build;
}

std::vector<SelfTest> run_tests(const std::string& device, model::Precision precision) {
  std::vector<SelfTest> tests = run_self_tests(device);
  if (precision != model::Precision::fp32) {
    std::ranges::move(run_16_bit_self_tests(device, precision), std::back_inserter(tests));
  }
  return tests;
}

class Examination {
 public:
  explicit Examination(const Facts& facts) : report_({{"build", describe_build(facts)}}) {
    report_["devices"] = report_["findings"] = Json::array();
    examine("cpu", fmt::format("{} threads", available_threads()), {}, model::Precision::fp32);
    for (std::size_t i = 0; i < facts.cards.size(); ++i) {
      const Card& card = facts.cards[i];
      examine(fmt::format("cuda:{}", i),
              fmt::format("{}, sm_{}, {} MB", card.name, card.architecture, card.memory_mb),
              diagnose(facts, i), fastest_precision(card));
    }
    if (facts.cards.empty()) note(diagnose(facts, 0).value());
    report_["healthy"] = healthy_;
  }

  const Json& report() const { return report_; }
  bool healthy() const { return healthy_; }

 private:
  void examine(const std::string& device, const std::string& name,
               const std::optional<Finding>& finding, model::Precision precision) {
    Json tests = Json::object();
    if (finding) note(*finding);
    for (const SelfTest& test : finding ? std::vector<SelfTest>() : run_tests(device, precision)) {
      tests[test.name] = test.failure.empty();
      if (!test.failure.empty()) note(failed_self_test(device, test.name, test.failure));
    }
    report_["devices"].push_back({{"device", device}, {"name", name}, {"tests", tests}});
  }

  void note(const Finding& finding) {
    healthy_ = healthy_ && finding.is_by_design();
    report_["findings"].push_back(
        {{"code", finding.code}, {"cause", finding.cause}, {"remedy", finding.remedy}});
  }

  Json report_;
  bool healthy_ = true;
};

void print_plainly(const Json& report) {
  const auto text = [](const Json& value) { return value.get<std::string>(); };
  for (const auto& [key, value] : report.at("build").items()) {
    std::cout << fmt::format("{:24}{}\n", key, text(value));
  }
  for (const Json& device : report.at("devices")) {
    std::cout << fmt::format("{:24}{}", text(device.at("device")), text(device.at("name")));
    for (const auto& [name, passed] : device.at("tests").items()) {
      std::cout << fmt::format("; {} {}", name, passed.get<bool>() ? "ok" : "FAILED");
    }
    std::cout << '\n';
  }
  for (const Json& finding : report.at("findings")) {
    std::cout << fmt::format("\n{}\n  {}\n", text(finding.at("cause")), text(finding.at("remedy")));
  }
}

int run(const DoctorCommand& command) {
  load_cuda_libtorch();
  start_compute({.device = "cpu", .precision = {}, .threads = {}});
  const Examination examination(gather_facts());
  if (command.json) {
    std::cout << json_text(examination.report()) << '\n';
  } else {
    print_plainly(examination.report());
  }
  return examination.healthy() ? 0 : 1;
}

}  // namespace

Action declare_doctor(CLI::App& app) {
  return declare<DoctorCommand>(app);
}

}  // namespace crnn::app
