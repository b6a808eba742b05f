#include <spdlog/spdlog.h>

#include "app/cli/commands.h"
#include "app/cli/library_host.h"
#include "app/cli/shared_flags.h"
#include "data/sources/layouts/discover.h"
#include "data/system/input_error.h"
#include "data/system/output_file.h"
#include "data/text/bidi.h"
#include "data/text/text_file.h"
#include "model/read/arpa.h"

namespace crnn::app {

namespace {

struct LmCommand {
  model::ModelRequest model;
  std::vector<std::string> inputs;
  std::string encoding = "auto";
  int order = 6;
  std::string out;
};

void add_flags(CLI::App& app, LmCommand& command) {
  app.footer("Example:\n  crnn lm runs/lines/best.safetensors lines/train --out text.arpa");
  add_model_flags(app, command.model);
  app.add_option("TEXT", command.inputs, "Text files, label files, or folders of labelled lines")
      ->required();
  app.add_option("--out", command.out, "The ARPA file to write")->required();
  app.add_option("--order", command.order, "The longest n-gram")
      ->capture_default_str()
      ->check(CLI::Range(1, 12));
  app.add_option("--encoding", command.encoding, "Of files that are not UTF-8");
}

int run(const LmCommand& command) {
  data::check_encoding(command.encoding);
  const data::OutputFile output(command.out, data::marked_output("# crnn: normalize=", ".arpa"),
                                program_log());
  output.protect(command.model.name);
  for (const std::string& input : command.inputs) output.protect(input);
  const data::TextSettings settings =
      model::open_readable_model(command.model, library_host()).spec.text;
  std::vector<Text> lines;
  for (const std::string& input : command.inputs) {
    for (const Text& line : data::read_text_lines(input, command.encoding, program_log())) {
      const Text label = data::canonical_label(line, settings);
      if (!label.empty()) lines.push_back(data::to_display_order(label, settings.direction));
    }
  }
  if (lines.empty()) throw InputError(command.inputs.front() + ": there is no text here");
  const ctc::NgramModel model = ctc::estimate_ngrams(lines, command.order);
  output.write(model::encode_arpa(model, settings));
  spdlog::info("wrote {} n-grams from {} lines; use them with --lm {}", model.entries.size(),
               lines.size(), command.out);
  return 0;
}

}  // namespace

Action declare_lm(CLI::App& app) {
  return declare<LmCommand>(app);
}

}  // namespace crnn::app
