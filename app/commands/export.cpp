#include <iostream>

#include "app/commands/commands.h"
#include "data/io/file.h"
#include "data/io/input_error.h"
#include "model/export/easyocr.h"
#include "model/export/onnx.h"

namespace crnn {
namespace fs = std::filesystem;

int run(const ExportCommand& command) {
  const Model model = open_readable_model(command.model);
  if (command.name.empty() || command.name.find('/') != std::string::npos) {
    throw InputError("--name is '" + command.name + "'", "give a file name; --out sets the folder");
  }
  const fs::path stem = fs::path(command.out) / command.name;
  if (command.to == "onnx") {
    create_folder(command.out);
    write_file_atomically(stem.string() + ".onnx", encode_onnx(model));
    std::cout << stem.string() << ".onnx\n";
    return 0;
  }
  if (std::error_code error; fs::equivalent(stem.string() + ".pth", command.model.name, error)) {
    throw InputError(command.model.name + ": the export would replace the model itself",
                     "choose another --out or --name");
  }
  std::cout << export_easyocr(model, command.out, command.name);
  return 0;
}

}  // namespace crnn
