#include <spdlog/spdlog.h>

#include "app/commands/commands.h"
#include "app/predict/arpa.h"
#include "data/io/file.h"
#include "data/io/input_error.h"
#include "data/sources/discover.h"
#include "data/sources/rejections.h"
#include "data/text/bidi.h"
#include "data/text/text_file.h"

namespace crnn {
namespace fs = std::filesystem;
namespace {

std::vector<Text> lines_of(const std::string& input, const std::string& encoding) {
  std::vector<Text> lines;
  if (std::error_code error; fs::is_directory(input, error)) {
    const Listing listing = list_samples(input, {.encoding = encoding});
    log_rejections(input, listing.rejected, listing.samples.size());
    for (const Sample& sample : listing.samples) lines.push_back(sample.label);
    return lines;
  }
  const std::string text = read_text_file(input, encoding);
  for (const std::string_view line : split(text, '\n')) lines.push_back(from_utf8(line));
  return lines;
}

}  // namespace

int run(const LmCommand& command) {
  check_encoding(command.encoding);
  if (std::error_code error;
      fs::exists(command.out, error) && fs::path(command.out).extension() != ".arpa") {
    throw InputError(command.out + ": this file would be replaced",
                     "give --out a name ending in .arpa");
  }
  const TextSettings settings = open_readable_model(command.model).spec.text;
  std::vector<Text> lines;
  for (const std::string& input : command.inputs) {
    for (const Text& line : lines_of(input, command.encoding)) {
      const Text label = canonical_label(line, settings);
      if (!label.empty()) lines.push_back(to_display_order(label, settings.direction));
    }
  }
  if (lines.empty()) throw InputError(command.inputs.front() + ": there is no text here");
  const ctc::NgramModel model = ctc::estimate_ngrams(lines, command.order);
  write_file_atomically(command.out, encode_arpa(model, settings));
  spdlog::info("wrote {} n-grams from {} lines; use them with --lm {}", model.entries.size(),
               lines.size(), command.out);
  return 0;
}

}  // namespace crnn
