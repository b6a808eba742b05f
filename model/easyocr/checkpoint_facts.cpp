#include "model/easyocr/checkpoint_facts.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "data/system/input_error.h"
#include "data/text/strings.h"
#include "data/text/yaml_text.h"
#include "model/easyocr/builtin_models.h"
#include "model/easyocr/native_keys.h"
#include "model/easyocr/options.h"

namespace crnn::model {
namespace fs = std::filesystem;
namespace {

CheckpointFacts from_characters(Text characters, std::string origin) {
  CheckpointFacts facts{.characters = std::move(characters), .origin = std::move(origin)};
  facts.text.normalize = data::normalization_for(facts.characters);
  return facts;
}

CheckpointFacts from_builtin(const BuiltinModel& model) {
  CheckpointFacts facts =
      from_characters(data::from_utf8(model.characters), fmt::format("EasyOCR's {}", model.name));
  facts.height_known = true;
  if (model.name.starts_with("arabic")) facts.text.direction = data::Direction::rtl;
  return facts;
}

Text stated_characters(const EasyOcrOptions& options, const Host& host) {
  if (const auto list = options.find("character_list"); list != options.end()) {
    return data::from_utf8(list->second.value);
  }
  if (const auto exact = options.find(std::string(kNativePrefix) + "text.charset");
      exact != options.end()) {
    return data::from_utf8(data::parse_yaml(exact->second.value, exact->second.place).Scalar());
  }
  if (options.contains("character") && options.contains("num_class")) {
    return data::from_utf8(options.at("character").value);  // What that run really used.
  }
  return configured_charset(options, host);
}

/// From a trainer's config or dump, or from a model YAML, which has the same shape.
CheckpointFacts from_options(const EasyOcrOptions& options, const fs::path& file,
                             const Host& host) {
  CheckpointFacts facts = from_characters(stated_characters(options, host), file.string());
  facts.height_known = options.contains("imgH");
  if (facts.height_known) {
    const std::string& text = options.at("imgH").value;
    facts.preprocessing.height = 0;  // Refused later, if the text is no number.
    std::from_chars(text.data(), text.data() + text.size(), facts.preprocessing.height);
  }
  facts.text.lowercase =
      options.contains("sensitive") && data::ascii_lower(options.at("sensitive").value) == "false";
  apply_native_keys(options, facts);
  return facts;
}

CheckpointFacts from_name(const std::string& named, const Host& host) {
  std::error_code error;
  if (const BuiltinModel* builtin = builtin_by_name(named)) {
    if (fs::is_regular_file(named, error))
      host.log.info("{0} is the built-in charset; for the file of that name, give ./{0}", named);
    return from_builtin(*builtin);
  }
  if (!fs::exists(named, error)) {
    throw InputError(fmt::format("the charset '{}' is neither a file nor a built-in model", named),
                     "give a name such as cyrillic_g2, or a file: the characters, an opt.txt or a "
                     "model YAML");
  }
  const std::string text = host.read_text(named);
  if (!is_easyocr_config(text))
    return from_characters(data::parse_charset_file(text, named), named);
  return from_options(parse_easyocr_options(text, named, host).back(), named, host);
}

/// People keep the base model in a fine-tune's folder, where opt.txt describes the fine-tuned model
/// and not the base.
bool starts_from(const EasyOcrOptions& run, const fs::path& checkpoint) {
  if (!run.contains("saved_model")) return false;
  const std::string& base = run.at("saved_model").value;
  return base.substr(base.find_last_of("/\\") + 1) == checkpoint.filename();
}

CheckpointFacts from_neighbours(const fs::path& checkpoint, int classes, const Host& host) {
  if (std::error_code error; !fs::exists(checkpoint, error)) return {};  // It is in memory.
  const fs::path folder = checkpoint.parent_path();
  const std::string stem = checkpoint.stem().string();
  for (const fs::path& file :
       {folder / (stem + ".yaml"), folder / (stem + ".yml"),
        folder / ".." / "user_network" / (stem + ".yaml"), folder / "opt.txt"}) {
    if (std::error_code error; !fs::is_regular_file(file, error)) continue;
    try {
      const auto runs = parse_easyocr_options(host.read_text(file), file.string(), host);
      if (std::ranges::any_of(runs, [&](auto& run) { return starts_from(run, checkpoint); })) {
        throw InputError("it describes a run that started from this checkpoint");
      }
      CheckpointFacts facts = from_options(runs.back(), file, host);
      if (std::ssize(facts.characters) + 1 == classes) return facts;
      throw InputError(
          fmt::format("it gives {} classes, not {}", facts.characters.size() + 1, classes));
    } catch (const InputError& error) {
      host.log.info("{} is not used for the charset: {}", file.string(), error.what());
    }
  }
  return {};
}

}  // namespace

CheckpointFacts find_checkpoint_facts(const fs::path& checkpoint, std::string_view bytes,
                                      const std::string& named, int classes, const Host& host) {
  const BuiltinModel* builtin = builtin_by_content(bytes);
  if (named.empty())
    return builtin ? from_builtin(*builtin) : from_neighbours(checkpoint, classes, host);

  CheckpointFacts facts = from_name(named, host);
  if (std::ssize(facts.characters) + 1 != classes) {
    throw InputError(
        fmt::format("{} has {} classes, but {} gives {} characters and the blank",
                    checkpoint.string(), classes, facts.origin, facts.characters.size()),
        "name the charset that this checkpoint was trained with; a space counts");
  }
  if (facts.height_known) return facts;
  if (builtin != nullptr) {
    facts.height_known = true;
  } else if (const auto beside = from_neighbours(checkpoint, classes, host); beside.height_known) {
    facts.height_known = true;
    facts.preprocessing = beside.preprocessing;
    facts.text.direction = beside.text.direction;
    facts.text.one_script = beside.text.one_script;
  }
  return facts;
}

}  // namespace crnn::model
