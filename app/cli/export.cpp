#include "model/easyocr/export.h"

#include <iostream>

#include "app/cli/commands.h"
#include "app/cli/library_host.h"
#include "app/cli/shared_flags.h"
#include "app/output/text_output.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/output_file.h"
#include "model/export/onnx.h"
#include "model/io/finder_file.h"
#include "model/io/safetensors.h"
#include "model/page/finder/line_finder.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

constexpr const char* kOnnxProducer = "\x12\004crnn";  ///< ONNX's producer_name, in protobuf.

struct ExportCommand {
  model::ModelRequest model;
  std::string to;
  std::string input;
  std::string out;
  std::string name = "crnn_model";
};

void add_flags(CLI::App& app, ExportCommand& command) {
  app.footer("Example:\n  crnn export runs/lines/best.safetensors --to onnx --out deploy/");
  add_model_flags(app, command.model);
  app.add_option("--to", command.to, "The target")
      ->required()
      ->check(CLI::IsMember({"easyocr", "onnx", "int8"}));
  app.add_option("--input", command.input,
                 "For ONNX: the raw pixels of any image, or a batch of scaled images")
      ->default_str("pixels")
      ->check(CLI::IsMember({"image", "pixels"}));
  app.add_option("--out", command.out, "The folder to write to")->required();
  app.add_option("--name", command.name, "The files' name")->capture_default_str();
}

bool is_int8_model(const fs::path& file) {
  try {
    const model::Metadata metadata =
        model::parse_safetensors(data::read_file(file), file.string()).metadata;
    return metadata.contains("weights") && metadata.at("weights") == "int8";
  } catch (const InputError&) {
    return false;
  }
}

int run(const ExportCommand& command) {
  const bool is_finder = command.to == "int8" && model::holds_finder(command.model.name);
  model::Model model = is_finder ? model::Model{{}, model::open_finder_weights(command.model.name)}
                                 : model::open_readable_model(command.model, library_host());
  if (command.name.empty() || command.name.find('/') != std::string::npos) {
    throw InputError("--name is '" + command.name + "'", "give a file name; --out sets the folder");
  }
  if (!command.input.empty() && command.to != "onnx") throw InputError("--input needs --to onnx");
  const std::string stem = (fs::path(command.out) / command.name).string();
  const auto open = [&](const data::OutputKind& kind) {
    data::create_folder(command.out);
    data::OutputFile file(stem + kind.extension, kind, program_log());
    file.protect(command.model.name);
    file.protect(command.model.charset);
    return file;
  };
  if (command.to == "int8") {
    model.int8 = true;
    open({is_int8_model, ".safetensors", /*is_model=*/true})
        .write(is_finder ? model::encode_finder(model.weights, /*int8=*/true)
                         : model::encode_model(model));
    std::cout << for_standard_output(stem) << ".safetensors\n";
    return 0;
  }
  if (command.to == "onnx") {
    const std::string bytes = model::encode_onnx(
        model, command.input == "image" ? model::OnnxInput::image : model::OnnxInput::pixels);
    open(data::marked_output(kOnnxProducer, ".onnx")).write(bytes);
    std::cout << for_standard_output(stem) << ".onnx\n";
    return 0;
  }
  const model::EasyOcrExport files = model::export_easyocr(model, command.out, command.name);
  const auto is_ours = [](const fs::path& file) {
    return model::is_exported_text(data::read_head(file));
  };
  // A checkpoint does not say who wrote it, but the YAML beside it does.
  const data::OutputFile checkpoint =
      open({[&](const fs::path&) { return is_ours(stem + ".yaml"); }, ".pth"});
  const data::OutputFile network = open({is_ours, ".py"});
  const data::OutputFile yaml = open({is_ours, ".yaml"});
  checkpoint.write(files.checkpoint);
  network.write(files.network);
  yaml.write(files.yaml);
  std::cout << files.usage;
  return 0;
}

}  // namespace

Action declare_export(CLI::App& app) {
  return declare<ExportCommand>(app);
}

}  // namespace crnn::app
