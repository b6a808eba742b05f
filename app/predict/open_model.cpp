#include "app/predict/open_model.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/predict/checkpoint_facts.h"
#include "data/io/file.h"
#include "data/io/input_error.h"
#include "model/builtin/builtin_models.h"
#include "model/io/pth/infer_architecture.h"
#include "model/io/pth/reader.h"
#include "model/io/safetensors.h"

namespace crnn {
namespace fs = std::filesystem;
namespace {

fs::path locate(const std::string& name) {
  std::error_code error;
  if (fs::is_directory(name, error)) {
    throw InputError(
        name + ": a folder is not a model",
        "for a run's best model, give " + (fs::path(name) / "best.safetensors").string());
  }
  const BuiltinModel* builtin = builtin_by_name(name);
  if (builtin == nullptr || fs::exists(name, error)) return name;
  fs::path path = easyocr_model_folder() / builtin->filename;
  if (fs::exists(path, error)) return path;
  throw InputError(
      fmt::format("{} is not in EasyOCR's model folder: {} does not exist", name, path.string()),
      fmt::format("download {} and unzip it there", builtin->url));
}

OpenedModel import_checkpoint(const fs::path& path, std::string_view bytes,
                              const ModelRequest& request) {
  OpenedModel opened{{{}, parse_pth(bytes, path.string())}, true, true};
  ModelSpec& spec = opened.model.spec;
  spec.architecture = infer_architecture(opened.model.weights, path.string());

  const CheckpointFacts facts =
      find_checkpoint_facts(path, bytes, request.charset, spec.architecture.classes);
  opened.charset_known = !facts.characters.empty();
  spec.charset = Charset(facts.characters);
  spec.text = {normalization_for(facts.characters), facts.direction, facts.lowercase};
  const int height = request.height.value_or(facts.height.value_or(kEasyOcrHeight));
  if (height < smallest_image(spec.architecture).height || height > kMaxHeight) {
    throw InputError(fmt::format("{}: the height is {}", path.string(), height),
                     fmt::format("this network needs one from {} to {}",
                                 smallest_image(spec.architecture).height, kMaxHeight));
  }
  spec.preprocessing = reader_preprocessing(height, spec.architecture.input_channels);
  if (opened.charset_known) spdlog::info("{}: the charset is from {}", path.string(), facts.origin);
  if (!request.height && !facts.height) {
    spdlog::info("{}: nothing states its height, so it is taken as EasyOCR's usual {}",
                 path.string(), kEasyOcrHeight);
  }
  return opened;
}

}  // namespace

OpenedModel open_model(const ModelRequest& request) {
  const fs::path path = locate(request.name);
  const std::string bytes = read_file(path);
  if (looks_like_pth(bytes)) return import_checkpoint(path, bytes, request);
  OpenedModel opened{parse_model(bytes, path.string())};
  if (!request.charset.empty() || request.height) {
    throw InputError(path.string() + ": this model holds its own charset and height",
                     "--charset, --height and init.charset are only for a .pth");
  }
  return opened;
}

Model open_readable_model(const ModelRequest& request) {
  OpenedModel opened = open_model(request);
  if (opened.charset_known) return std::move(opened.model);
  throw InputError(fmt::format("{}: a .pth does not hold its charset, and nothing says which {} "
                               "characters this one reads",
                               request.name, opened.model.spec.architecture.classes - 1),
                   "give --charset with the run's opt.txt, the model's YAML, a file of the "
                   "characters, or a built-in model's name");
}

}  // namespace crnn
