#include "app/doctor/report.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/device/compute.h"
#include "model/device/torch/diagnosis.h"
#include "model/device/torch/self_test.h"

namespace crnn::app {
namespace {

using Json = nlohmann::ordered_json;

Json describe_build(const model::Facts& facts) {
  Json build = {{"crnn", CRNN_VERSION}, {"libtorch", facts.libtorch}};
  build["cuda"] = model::cuda_version(facts.toolkit);
  if (facts.toolkit == 0) return build;
  build["architectures"] = describe(facts.kernels);
  build["libtorch_cuda"] = model::cuda_version(facts.libtorch_toolkit);
  build["libtorch_architectures"] = describe(facts.libtorch_kernels);
  build["driver_cuda"] = model::cuda_version(facts.driver);
  build["runtime"] = model::cuda_version(facts.runtime);
  build["cudnn"] = model::cudnn_version(facts.cudnn);
  return build;
}

std::vector<model::SelfTest> run_tests(const std::string& device, model::Precision precision) {
  std::vector<model::SelfTest> tests = model::run_self_tests(device);
  if (precision != model::Precision::fp32) {
    std::ranges::move(model::run_16_bit_self_tests(device, precision), std::back_inserter(tests));
  }
  return tests;
}

class Examination {
 public:
  explicit Examination(const model::Facts& facts) : report_({{"build", describe_build(facts)}}) {
    report_["devices"] = report_["findings"] = Json::array();
    examine("cpu", fmt::format("{} threads", model::available_threads()), {},
            model::Precision::fp32);
    for (std::size_t i = 0; i < facts.cards.size(); ++i) {
      const model::Card& card = facts.cards[i];
      examine(fmt::format("cuda:{}", i),
              fmt::format("{}, sm_{}, {} MB", card.name, card.architecture, card.memory_mb),
              model::diagnose(facts, i), model::fastest_precision(card));
    }
    if (facts.cards.empty()) note(model::diagnose(facts, 0).value());
    report_["healthy"] = healthy_;
  }

  const Json& report() const { return report_; }

 private:
  void examine(const std::string& device, const std::string& name,
               const std::optional<model::Finding>& finding, model::Precision precision) {
    Json tests = Json::object();
    if (finding) note(*finding);
    for (const model::SelfTest& test :
         finding ? std::vector<model::SelfTest>() : run_tests(device, precision)) {
      tests[test.name] = test.failure.empty();
      if (!test.failure.empty()) note(model::failed_self_test(device, test.name, test.failure));
    }
    report_["devices"].push_back({{"device", device}, {"name", name}, {"tests", tests}});
  }

  void note(const model::Finding& finding) {
    healthy_ = healthy_ && finding.is_by_design();
    report_["findings"].push_back(
        {{"code", finding.code}, {"cause", finding.cause}, {"remedy", finding.remedy}});
  }

  Json report_;
  bool healthy_ = true;
};

}  // namespace

Json examine_machine(const model::Facts& facts) {
  return Examination(facts).report();
}

void print_report(const Json& report, std::ostream& out) {
  const auto text = [](const Json& value) { return value.get<std::string>(); };
  for (const auto& [key, value] : report.at("build").items()) {
    out << fmt::format("{:24}{}\n", key, text(value));
  }
  for (const Json& device : report.at("devices")) {
    out << fmt::format("{:24}{}", text(device.at("device")), text(device.at("name")));
    for (const auto& [name, passed] : device.at("tests").items()) {
      out << fmt::format("; {} {}", name, passed.get<bool>() ? "ok" : "FAILED");
    }
    out << '\n';
  }
  for (const Json& finding : report.at("findings")) {
    out << fmt::format("\n{}\n  {}\n", text(finding.at("cause")), text(finding.at("remedy")));
  }
}

}  // namespace crnn::app
