#include <spdlog/spdlog.h>

#include "app/commands/commands.h"
#include "app/commands/shared_flags.h"
#include "app/library_log.h"
#include "data/base/file.h"
#include "data/base/input_error.h"
#include "data/sources/discover.h"
#include "data/sources/rejections.h"
#include "data/sources/text_reader.h"
#include "data/text/bidi.h"
#include "data/text/text_file.h"
#include "model/read/arpa.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

struct LmCommand {
  model::ModelRequest model;
  std::vector<std::string> inputs;
  std::string encoding = "auto";
  int order = 6;
  std::string out;
};

void add_flags(CLI::App& app, LmCommand& command) {
  app.description("Build a character n-gram model, for --lm");
  app.footer("Example:\n  crnn lm runs/lines/best.safetensors lines/train --out text.arpa");
  add_model_flags(app, command.model);
  app.add_option("TEXT", command.inputs, "Text files, or folders of labelled lines")->required();
  app.add_option("--out", command.out, "The ARPA file to write")->required();
  app.add_option("--order", command.order, "The longest n-gram")
      ->capture_default_str()
      ->check(CLI::Range(1, 12));
  app.add_option("--encoding", command.encoding, "Of files that are not UTF-8");
}

std::vector<Text> lines_of(const std::string& input, const std::string& encoding) {
  std::vector<Text> lines;
  if (std::error_code error; fs::is_directory(input, error)) {
    const data::Listing listing = data::list_samples(input, {.encoding = encoding});
    data::log_rejections(input, listing.rejected, listing.samples.size());
    for (const data::Sample& sample : listing.samples) lines.push_back(sample.label);
    return lines;
  }
  const std::string text = data::TextReader(encoding).read(input);
  for (const std::string_view line : data::split(text, '\n'))
    lines.push_back(data::from_utf8(line));
  return lines;
}

int run(const LmCommand& command) {
  data::check_encoding(command.encoding);
  if (std::error_code error;
      fs::exists(command.out, error) && fs::path(command.out).extension() != ".arpa") {
    throw InputError(command.out + ": this file would be replaced",
                     "give --out a name ending in .arpa");
  }
  const data::TextSettings settings =
      model::open_readable_model(command.model, library_log()).spec.text;
  std::vector<Text> lines;
  for (const std::string& input : command.inputs) {
    for (const Text& line : lines_of(input, command.encoding)) {
      const Text label = data::canonical_label(line, settings);
      if (!label.empty()) lines.push_back(data::to_display_order(label, settings.direction));
    }
  }
  if (lines.empty()) throw InputError(command.inputs.front() + ": there is no text here");
  const ctc::NgramModel model = ctc::estimate_ngrams(lines, command.order);
  data::write_file_atomically(command.out, model::encode_arpa(model, settings));
  spdlog::info("wrote {} n-grams from {} lines; use them with --lm {}", model.entries.size(),
               lines.size(), command.out);
  return 0;
}

}  // namespace

Action declare_lm(CLI::App& app) {
  return declare<LmCommand>(app);
}

}  // namespace crnn::app
