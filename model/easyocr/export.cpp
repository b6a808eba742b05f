#include "model/easyocr/export.h"

#include <fmt/format.h>

#include "data/base/file.h"
#include "data/base/input_error.h"
#include "model/easyocr/export_name.h"
#include "model/io/pth/writer.h"

namespace crnn::model {
namespace {

constexpr int kBuiltinHeight = 64;

// The same for every model, so Python's cache of modules cannot serve a stale one.
constexpr std::string_view kNetworkModule =
    R"("""A network for easyocr.Reader, written by crnn. The YAML file beside it has its sizes."""

from easyocr.model import modules
from torch import nn

BACKBONES = {"VGG": modules.VGG_FeatureExtractor, "ResNet": modules.ResNet_FeatureExtractor}


class Model(nn.Module):
    def __init__(
        self, num_class, input_channel, output_channel, hidden_size, backbone="VGG", pad_to_width=0
    ):
        super().__init__()
        self.input_channel = input_channel
        self.pad_to_width = pad_to_width
        # The names of these three attributes are the prefixes of the checkpoint's keys.
        self.FeatureExtraction = BACKBONES[backbone](input_channel, output_channel)
        layer_inputs = (output_channel, hidden_size) if hidden_size else ()
        self.SequenceModeling = nn.Sequential(
            *(modules.BidirectionalLSTM(size, hidden_size, hidden_size) for size in layer_inputs)
        )
        self.Prediction = nn.Linear(hidden_size or output_channel, num_class)

    def forward(self, image, text=None):
        """[batch, channels, height, width] to logits, [batch, frames, classes]."""
        missing = self.pad_to_width - image.shape[3]
        if missing > 0:
            image = nn.functional.pad(image, (0, missing, 0, 0), mode="replicate")
        # Reader gives one grey channel even to a colour model.
        features = self.FeatureExtraction(image.expand(-1, self.input_channel, -1, -1))
        frames = features.mean(dim=2).transpose(1, 2)
        return self.Prediction(self.SequenceModeling(frames))
)";

/// What YAML forbids or folds, what would be invisible, and what reorders the text around it.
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
      "imgH: {}\n"
      "# Reader needs a language that it knows, but allows all of character_list with any.\n"
      "lang_list: [en]\n"
      "character_list: {}\n"
      "network_params:\n"
      "  input_channel: {}\n"
      "  output_channel: {}\n"
      "  hidden_size: {}\n",
      spec.preprocessing.height, literal(spec.charset.characters()), architecture.input_channels,
      architecture.channels, architecture.hidden);
  if (const std::string_view backbone = family_of(architecture).easyocr_name; backbone != "VGG") {
    yaml += fmt::format("  backbone: {}\n", backbone);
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
  if (preprocessing.height != kBuiltinHeight) {
    text += fmt::format(
        "# EasyOCR keeps one line height per process, and this Reader sets it to {}.\n"
        "# Run its built-in models, which need {}, in another process.\n",
        preprocessing.height, kBuiltinHeight);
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
  if (spec.text.direction == data::Direction::rtl) {
    code += "reader.model_lang = \"arabic\"  # Puts any right-to-left script in reading order.\n";
  }
  return code + caveats(spec.preprocessing) + "print(reader.recognize(\"line.png\", detail=0))\n";
}

}  // namespace

std::string export_easyocr(const Model& model, const std::filesystem::path& folder,
                           const std::string& name) {
  if (const Family& family = family_of(model.spec.architecture); family.easyocr_name.empty()) {
    throw InputError(fmt::format("EasyOCR has no {} network", family.name), "export it to ONNX");
  }
  check_easyocr_name(name);
  const std::string checkpoint = encode_pth(model.weights);
  data::create_folder(folder);
  data::write_file_atomically(folder / (name + ".pth"), checkpoint);
  data::write_file_atomically(folder / (name + ".py"), kNetworkModule);
  data::write_file_atomically(folder / (name + ".yaml"), model_yaml(model.spec));
  return usage(model.spec, folder, name);
}

}  // namespace crnn::model
