#include "model/easyocr/export.h"

#include <fmt/format.h>

#include "data/system/input_error.h"
#include "model/easyocr/export_name.h"
#include "model/easyocr/native_keys.h"
#include "model/io/pth/writer.h"

namespace crnn::model {
namespace {

constexpr int kBuiltinHeight = 64;

constexpr std::string_view kNetworkModule =
#include "model/easyocr/network.py.inc"
    ;

// Reader's own reordering mirrors no brackets, and takes a line's direction from its leftmost
// letter.
constexpr const char* kRightToLeftUsage = R"(

def reading_order(text):
    """Reader gives the characters as they stand from left to right."""
    from unicodedata import bidirectional

    from bidi.algorithm import get_display

    right_to_left = any(bidirectional(c) in ("R", "AL", "AN") for c in text)
    return get_display(text, base_dir="R") if right_to_left else text


print([reading_order(text) for text in reader.recognize("line.png", detail=0)])
)";

/// `easyocr.Reader` downscales without averaging, which loses thin strokes. So it is asked for
/// twice the height, and the exported network halves that. At a height of 64 or more, as in the
/// built-in models, lines are seldom shrunk much and this is not needed.
bool shrinks_in_network(const data::Preprocessing& preprocessing) {
  return !preprocessing.normalize && preprocessing.filter == data::ResizeFilter::area &&
         preprocessing.padding != data::Padding::stretch && preprocessing.height < kBuiltinHeight;
}

/// The height that `easyocr.Reader` scales a crop to. Line normalisation may enlarge the text, so
/// it needs extra resolution.
int reader_height(const data::Preprocessing& preprocessing) {
  const bool twice = preprocessing.normalize || shrinks_in_network(preprocessing);
  return twice ? 2 * preprocessing.height : preprocessing.height;
}

/// Whether a character must be escaped: YAML forbids or folds it, it is invisible, or it reorders
/// the text around it.
bool needs_escape(char32_t c) {
  const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
  return c < 0x20 || within(0x7f, 0xa0) || within(0x2000, 0x200f) || within(0x2028, 0x202f) ||
         within(0x2060, 0x206f) || within(0xd800, 0xdfff) || c == 0xfeff || within(0xfffe, 0xffff);
}

/// A string literal that means the same in YAML and in Python.
std::string literal(TextView text) {
  std::string result = "\"";
  for (const char32_t c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += needs_escape(c) ? fmt::format("\\u{:04x}", static_cast<unsigned>(c))
                              : data::to_utf8(TextView(&c, 1));
  }
  return result + '"';
}

std::string path_literal(const std::filesystem::path& path) {
  if (const auto text = data::try_from_utf8(path.native())) return literal(*text);
  // Python spells the raw bytes of a file name as lone surrogates.
  Text text;
  for (const char c : path.native()) {
    const char32_t byte = static_cast<unsigned char>(c);
    text += byte < 0x80 ? byte : 0xdc00 + byte;
  }
  return literal(text);
}

std::string model_yaml(const ModelSpec& spec) {
  const Architecture& architecture = spec.architecture;
  std::string yaml = fmt::format(
      "# For crnn, when it opens the .pth:\n"
      "{}"
      "\n"
      "imgH: {}\n"
      "# Reader needs a language that it knows, but allows all of character_list with any.\n"
      "lang_list: [en]\n"
      "character_list: {}\n"
      "network_params:\n"
      "  input_channel: {}\n"
      "  output_channel: {}\n"
      "  hidden_size: {}\n",
      native_keys(spec), reader_height(spec.preprocessing), literal(spec.charset.characters()),
      architecture.input_channels, architecture.channels, architecture.hidden);
  if (const std::string_view backbone = family_of(architecture).easyocr_name; backbone != "VGG") {
    yaml += fmt::format("  backbone: {}\n", backbone);
  }
  if (spec.preprocessing.normalize) {
    yaml += fmt::format("  normalize_to_height: {}\n  normalization_version: {}\n",
                        spec.preprocessing.height, spec.preprocessing.normalization_version);
  }
  if (shrinks_in_network(spec.preprocessing)) {
    yaml += fmt::format("  shrink_to_height: {}\n", spec.preprocessing.height);
  }
  if (spec.preprocessing.padding == data::Padding::max_width) {
    yaml += fmt::format("  pad_to_width: {}  # As in training; Reader alone pads less.\n",
                        spec.preprocessing.max_width);
  }
  return yaml;
}

/// Comments on where Reader differs from what this model was trained for.
std::string caveats(const data::Preprocessing& preprocessing) {
  std::string text;
  if (reader_height(preprocessing) != kBuiltinHeight) {
    text += fmt::format(
        "# EasyOCR keeps one line height per process, and this Reader sets it to {}.\n"
        "# Run its built-in models, which need {}, in another process.\n",
        reader_height(preprocessing), kBuiltinHeight);
  }
  if (preprocessing.channels != 1) {
    text += "# This model was trained on colour, but Reader gives it only grey.\n";
  }
  if (preprocessing.padding == data::Padding::stretch) {
    text += fmt::format(
        "# This model was trained on lines stretched to {0}x{1}, which Reader does not do.\n"
        "# Resize each crop to {0}x{1} first, or train with PAD: True.\n",
        preprocessing.max_width, preprocessing.height);
  } else if (preprocessing.max_width > 0) {
    text += fmt::format("# Training squeezed lines wider than {} pixels, but Reader does not.\n",
                        preprocessing.max_width);
  }
  if (preprocessing.contrast > 0) {
    text += "# Training raised the contrast of pale lines; Reader does so only when unsure.\n";
  }
  return text;
}

std::string usage(const ModelSpec& spec, const std::filesystem::path& folder,
                  const std::string& name) {
  std::string code = fmt::format(
      "import easyocr\n"
      "\n"
      "folder = {}\n"
      "reader = easyocr.Reader(\n"
      "    [\"en\"],  # Whatever the script: the model's own characters are all allowed.\n"
      "    recog_network=\"{}\",\n"
      "    model_storage_directory=folder,\n"
      "    user_network_directory=folder,\n"
      "    detector=False,  # Remove this to find lines in pages with reader.readtext.\n"
      "    quantize=False,  # Otherwise a CPU runs 8-bit weights, which can change the text.\n"
      ")\n",
      path_literal(std::filesystem::absolute(folder)), name);
  code += caveats(spec.preprocessing);
  if (spec.text.direction == data::Direction::ltr)
    return code + "print(reader.recognize(\"line.png\", detail=0))\n";
  return code + kRightToLeftUsage;
}

}  // namespace

EasyOcrExport export_easyocr(const Model& model, const std::filesystem::path& folder,
                             const std::string& name) {
  if (const Family& family = family_of(model.spec.architecture); family.easyocr_name.empty()) {
    throw InputError(fmt::format("EasyOCR has no {} network", family.name), "export it to ONNX");
  }
  check_easyocr_name(name);
  return {encode_pth(model.weights), std::string(kNetworkModule), model_yaml(model.spec),
          usage(model.spec, folder, name)};
}

bool is_exported_text(std::string_view head) {
  return head.find("A network for easyocr.Reader, written by crnn") != std::string_view::npos ||
         head.find("# Reader needs a language that it knows") != std::string_view::npos;
}

}  // namespace crnn::model
