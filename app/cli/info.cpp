#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/library_host.h"
#include "app/cli/shared_flags.h"
#include "app/output/text_output.h"
#include "data/system/file.h"
#include "data/text/json_text.h"
#include "model/builtin/base_model.h"
#include "model/families/finder_network.h"
#include "model/io/finder_file.h"
#include "model/io/metadata.h"
#include "model/io/safetensors.h"

namespace crnn::app {
namespace {

struct InfoCommand {
  model::ModelRequest model;
  bool json = false;
};

void add_flags(CLI::App& app, InfoCommand& command) {
  app.footer("Example:\n  crnn info runs/lines/best.safetensors");
  add_model_flags(app, command.model);
  app.add_flag("--json", command.json, "Print JSON");
}

using Json = nlohmann::ordered_json;

std::size_t count_parameters(const model::Network& network, const model::Weights& weights) {
  std::size_t count = 0;
  for (const auto& [name, info] : model::list_tensors(network)) {
    if (!info.is_statistic()) count += weights.at(name).values.size();
  }
  return count;
}

Json describe_finder(const std::string& file) {
  const std::string bytes = data::read_file(file);
  const model::Weights weights = model::parse_finder(bytes, file);
  const model::Metadata metadata = model::parse_safetensors(bytes, file).metadata;
  return {{"format", "crnn"},
          {"format_version", model::format_version_of(metadata, file)},
          {"kind", model::kFinderKind},
          {"parameters", count_parameters(model::finder_network(), weights)},
          {"weights", metadata.contains("weights") ? "int8" : "fp32"}};
}

Json describe_recognizer(const InfoCommand& command) {
  const auto [model, imported, charset_known] = model::open_model(command.model, library_host());
  const std::size_t parameters =
      count_parameters(model::network_of(model.spec.architecture), model.weights);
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
  if (!command.json) {
    record["charset"] =
        charset_known ? data::to_utf8(model.spec.charset.characters()) : "unknown: give --charset";
  }
  return record;
}

int run(const InfoCommand& command) {
  const std::string& file = command.model.name;
  const Json record = file != model::kBaseModelName && model::holds_finder(file)
                          ? describe_finder(file)
                          : describe_recognizer(command);
  if (command.json) {
    std::cout << data::json_text(record) << '\n';
    return 0;
  }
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
