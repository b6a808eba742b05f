#include "model/read/open_model.h"

#include <utility>

#include <fmt/format.h>

#include "data/system/file.h"
#include "data/system/input_error.h"
#include "model/builtin/base_model.h"
#include "model/easyocr/builtin_models.h"
#include "model/easyocr/checkpoint_facts.h"
#include "model/easyocr/infer_architecture.h"
#include "model/io/pth/reader.h"
#include "model/io/safetensors.h"

namespace crnn::model {
namespace fs = std::filesystem;
namespace {

fs::path locate(const std::string& name) {
  std::error_code error;
  const BuiltinModel* builtin = builtin_by_name(name);
  if (builtin == nullptr) {
    refuse_folder_as_model(name);
    return name;
  }
  fs::path path = easyocr_model_folder() / builtin->filename;
  if (fs::exists(path, error)) return path;
  throw InputError(
      fmt::format("{} is not in EasyOCR's model folder: {} does not exist", name, path.string()),
      fmt::format("download {} and unzip it there", builtin->url));
}

/// Strips any prefix that all tensor names have. Lightning and other wrappers add one.
Weights without_shared_prefix(Weights weights) {
  while (!weights.empty()) {
    const std::string& first = weights.begin()->first;
    const std::string prefix = first.substr(0, first.find('.') + 1);
    if (prefix.empty() || !weights.rbegin()->first.starts_with(prefix)) break;
    for (auto& [name, array] : std::exchange(weights, {})) {
      weights[name.substr(prefix.size())] = std::move(array);
    }
  }
  return weights;
}

OpenedModel import_checkpoint(const fs::path& path, std::string_view bytes, Weights weights,
                              const ModelRequest& request, const Host& host) {
  OpenedModel opened{{{}, without_shared_prefix(std::move(weights))}, true, true};
  ModelSpec& spec = opened.model.spec;
  spec.architecture = infer_architecture(opened.model.weights, path.string());

  const CheckpointFacts facts =
      find_checkpoint_facts(path, bytes, request.charset, spec.architecture.classes, host);
  opened.charset_known = !facts.characters.empty();
  spec.charset = data::Charset(facts.characters);
  spec.text = facts.text;
  const int height = request.height.value_or(facts.preprocessing.height);
  const int min_height = smallest_image(network_of(spec.architecture)).height;
  if (height < min_height || height > data::kMaxHeight) {
    throw InputError(
        fmt::format("{}: the height is {}", path.string(), height),
        fmt::format("this network needs one from {} to {}", min_height, data::kMaxHeight));
  }
  spec.preprocessing = facts.preprocessing;
  spec.preprocessing.height = height;
  spec.preprocessing.channels = spec.architecture.input_channels;
  if (opened.charset_known)
    host.log.info("{}: the charset is from {}", path.string(), facts.origin);
  if (!request.height && !facts.height_known) {
    host.log.info("{}: nothing states its height, so it is taken as EasyOCR's usual {}",
                  path.string(), kEasyOcrHeight);
  }
  return opened;
}

}  // namespace

void refuse_folder_as_model(const std::string& name) {
  std::error_code error;
  if (!fs::is_directory(name, error)) return;
  throw InputError(
      name + ": a folder is not a model",
      "for a run's best model, give " + (fs::path(name) / "best.safetensors").string());
}

OpenedModel open_model(const ModelRequest& request, const Host& host) {
  std::optional<std::string_view> given = request.bytes;
  // A built-in name wins over a file of that name, so that its meaning does not depend on the
  // working folder.
  const bool is_built_in =
      !given && (request.name == kBaseModelName || builtin_by_name(request.name) != nullptr);
  if (std::error_code error; is_built_in && fs::is_regular_file(request.name, error)) {
    host.log.info("{0} is the built-in model; for the file of that name, give ./{0}", request.name);
  }
  if (is_built_in && request.name == kBaseModelName) given = base_model_bytes();
  const fs::path path = given ? fs::path(request.name) : locate(request.name);
  const std::string content = given ? "" : data::read_file(path);
  const std::string_view bytes = given.value_or(content);
  if (looks_like_pth(bytes))
    return import_checkpoint(path, bytes, parse_pth(bytes, path.string()), request, host);
  TensorFile file = parse_safetensors(bytes, path.string());
  // A safetensors file without our metadata is a plain state dict, and is imported like a .pth.
  if (!file.metadata.contains("format_version") && !file.metadata.contains("architecture")) {
    return import_checkpoint(path, bytes, std::move(file.tensors), request, host);
  }
  OpenedModel opened{model_from(std::move(file), path.string())};
  if (!request.charset.empty() || request.height) {
    throw InputError(path.string() + ": this model holds its own charset and height",
                     fmt::format("{0}charset, {0}height and init.charset are only for a .pth",
                                 host.option_prefix));
  }
  return opened;
}

Model open_readable_model(const ModelRequest& request, const Host& host) {
  OpenedModel opened = open_model(request, host);
  if (opened.charset_known) return std::move(opened.model);
  throw InputError(fmt::format("{}: a .pth does not hold its charset, and nothing says which {} "
                               "characters this one reads",
                               request.name, opened.model.spec.architecture.classes - 1),
                   "give " + host.option_prefix +
                       "charset with the run's opt.txt, the model's YAML, a file of the "
                       "characters, or a built-in model's name");
}

}  // namespace crnn::model
