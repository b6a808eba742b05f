#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/library_host.h"
#include "app/cli/shared_flags.h"
#include "app/output/text_output.h"
#include "model/io/metadata.h"

namespace crnn::app {
namespace {

struct InfoCommand {
  model::ModelRequest model;
  bool json = false;
};

void add_flags(CLI::App& app, InfoCommand& command) {
  app.description("Describe a model");
  app.footer("Example:\n  crnn info runs/lines/best.safetensors");
  add_model_flags(app, command.model);
  app.add_flag("--json", command.json, "Print JSON");
}

int run(const InfoCommand& command) {
  using Json = nlohmann::ordered_json;
  const auto [model, imported, charset_known] = model::open_model(command.model, library_host());
  std::size_t parameters = 0;
  for (const auto& [name, info] : model::list_tensors(model::network_of(model.spec.architecture))) {
    if (!info.is_statistic()) parameters += model.weights.at(name).values.size();
  }
  const model::Metadata metadata = model::to_metadata(model);
  Json record = {{"format", imported ? "pth" : "crnn"},
                 {"format_version", imported ? Json() : Json(model.format_version)},
                 {"kind", metadata.at("kind")},
                 {"classes", model.spec.architecture.classes},
                 {"parameters", parameters},
                 {"weights", model.int8 ? "int8" : "fp32"}};
  for (const char* key : {"architecture", "preprocessing", "text", "charset"}) {
    record[key] = Json::parse(metadata.at(key));
  }
  record["calibration"] = model.calibration ? Json::parse(metadata.at("calibration")) : Json();
  if (!charset_known) record["charset"] = nullptr;
  if (command.json) {
    std::cout << json_text(record) << '\n';
    return 0;
  }

  record["charset"] =
      charset_known ? data::to_utf8(model.spec.charset.characters()) : "unknown: give --charset";
  const auto plain = [](const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
  };
  for (const auto& [key, value] : record.items()) {
    if (value.is_null()) continue;
    std::string text;
    for (const auto& [name, part] : value.items()) {
      text += fmt::format("{}{}{}", text.empty() ? "" : ", ", name.empty() ? "" : name + " ",
                          plain(part));
    }
    std::cout << fmt::format("{:16}{}\n", key, for_standard_output(text));
  }
  return 0;
}

}  // namespace

Action declare_info(CLI::App& app) {
  return declare<InfoCommand>(app);
}

}  // namespace crnn::app
