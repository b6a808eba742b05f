#include <algorithm>
#include <iostream>

#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/libtorch.h"
#include "app/doctor/report.h"
#include "data/text/json_text.h"

namespace crnn::app {
namespace {

struct DoctorCommand {
  bool json = false;
};

void add_flags(CLI::App& app, DoctorCommand& command) {
  app.footer("Example:\n  crnn doctor --json");
  app.add_flag("--json", command.json, "Print JSON");
}

int run(const DoctorCommand& command) {
  model::load_cuda_libtorch();
  start_compute({.device = "cpu"});
  const nlohmann::ordered_json report = examine_machine(model::gather_facts());
  if (command.json) {
    std::cout << data::json_text(report) << '\n';
  } else {
    print_report(report, std::cout);
  }
  return report.at("healthy").get<bool>() ? 0 : 1;
}

}  // namespace

Action declare_doctor(CLI::App& app) {
  return declare<DoctorCommand>(app);
}

}  // namespace crnn::app
