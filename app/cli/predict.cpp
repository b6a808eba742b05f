#include <algorithm>
#include <mutex>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fmt/std.h>
#include <spdlog/spdlog.h>

#include "app/cli/commands.h"
#include "app/cli/input_paths.h"
#include "app/cli/library_host.h"
#include "app/cli/predict_lines.h"
#include "app/cli/progress_bar.h"
#include "app/cli/ranks.h"
#include "app/cli/reading.h"
#include "app/cli/shared_flags.h"
#include "app/cli/stop_signal.h"
#include "app/pages/predict_pages.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/output_file.h"
#include "data/system/random.h"
#include "data/text/strings.h"
#include "model/distributed/gather.h"
#include "model/io/metadata.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

using Strings = std::vector<std::string>;

struct PredictCommand {
  model::ModelRequest model;
  ReadingFlags reading;
  FinderFlags finding;
  std::vector<std::string> inputs;
  std::optional<PageFormat> asked_format;
  std::string output;
  model::DecodeOptions decode;
  bool logits = false;
  bool resume = false;
  bool pages = false;
  model::LineOrigin lines = model::LineOrigin::given;
  model::TextOrigin text = model::TextOrigin::corrected;
  data::ListingOptions labels{.log = program_log()};
  data::ExistingText existing_text = data::ExistingText::keep;
  bool drop_signature = false;
  std::string picture;

  /// The output format for line images, from --format or the output's extension. A `.txt` file gets
  /// TSV, since bare text would not say which image each line is from.
  PageFormat line_format() const {
    const PageFormat named = format_by_extension(output).value_or(PageFormat::tsv);
    return asked_format.value_or(named == PageFormat::txt ? PageFormat::tsv : named);
  }
  RecordFormat format() const { return record_format(line_format()).value_or(RecordFormat::tsv); }
};

void add_flags(CLI::App& app, PredictCommand& command) {
  app.footer("Example:\n  crnn predict runs/lines/best.safetensors scans/ --format jsonl");
  add_model_flags(app, command.model);
  app.add_option("INPUT", command.inputs,
                 "Images, PDF, ALTO or PAGE files, folders, or - for a list on standard input")
      ->required();
  constexpr auto kFormats = enum_names(PageFormat{});
  app.add_option_function<std::string>(
         "--format",
         [&](const std::string& name) {
           command.asked_format = data::enum_named<PageFormat>(name);
         },
         "By default the extension of -o chooses; otherwise tsv for lines, and txt for pages")
      ->check(CLI::IsMember(Strings(kFormats.begin(), kFormats.end())));
  CLI::Option* output = app.add_option("-o,--output", command.output,
                                       "Write to this file, or pages into this folder");
  app.add_flag("--resume", command.resume, "Read only what this output does not have yet")
      ->needs(output);
  app.add_flag("--pages", command.pages, "Images are whole pages, whose lines must be found");
  add_line_origin_flag(app, command.lines);
  app.add_option_function<std::string>(
         "--text",
         [&](const std::string& name) {
           command.text = data::enum_named<model::TextOrigin>(name).value_or(command.text);
         },
         "Which lines keep a person's text: those corrected in a review, those given in XML too, "
         "or none")
      ->check(CLI::IsMember({"corrected", "given", "read"}))
      ->default_str("corrected");
  app.add_option("--corrections", command.labels.corrections, "As data.corrections");
  app.add_option("--encoding", command.labels.encoding, "Of XML files that are not UTF-8");
  app.add_option_function<std::string>(
         "--existing-text",
         [&](const std::string& name) {
           command.existing_text =
               name == "keep" ? data::ExistingText::keep : data::ExistingText::replace;
         },
         "What becomes of the invisible text that a PDF already has")
      ->check(CLI::IsMember({"keep", "replace"}))
      ->default_str("keep");
  app.add_flag("--drop-signature", command.drop_signature,
               "Write a signed PDF without its signature");
  app.add_option("--picture", command.picture, "Draw the pages' lines in this PNG file or folder");
  app.add_option("--n-best", command.decode.n_best, "Add the best few texts to the jsonl output")
      ->check(CLI::Range(1, 1000));
  add_decoding_flags(app, command.decode);
  app.add_flag("--logits", command.logits, "Add every frame's logits to the jsonl output");
  add_finder_flags(app, command.finding);
  add_compute_flags(app, command.reading);
}

Strings files_read_by(const PredictCommand& command) {
  Strings files = command.inputs;
  files.insert(files.end(), {command.model.name, command.model.charset, command.finding.finder,
                             command.decode.lm, command.decode.words});
  std::ranges::replace(files, "-", "/dev/stdin");
  return files;
}

/// A fingerprint of all that changes results, besides the inputs and their corrections.
std::uint64_t settings_of(const PredictCommand& command, const model::Model& model,
                          const model::Compute& compute) {
  std::uint64_t hash = data::fingerprint(fmt::format("{}", model::to_metadata(model)));
  for (const auto& [name, array] : model.weights) {
    hash = data::fingerprint(
        {reinterpret_cast<const char*>(array.values.data()), array.values.size() * sizeof(float)},
        hash);
  }
  const auto& [beam, n_best, lm, lm_weight, lm_bonus, words, allow, block, lang, pattern] =
      command.decode;
  const auto content_of = [](const std::string& file) {
    return data::is_stream(file) ? 0 : data::fingerprint_of_file(file);
  };
  const auto settings = std::tuple(
      CRNN_VERSION, data::name_of(compute.precision), command.reading.int8.value_or(model.int8),
      beam, n_best, content_of(lm), lm_weight, lm_bonus, content_of(words), allow, block, lang,
      pattern, command.logits, command.pages, static_cast<int>(command.lines),
      data::name_of(command.text), static_cast<int>(command.existing_text), command.labels.encoding,
      data::name_of(command.finding.options.order), command.finding.options.upright,
      command.finding.finder == model::kBaseModelName
          ? data::fingerprint(model::built_in_finder_bytes())
          : content_of(command.finding.finder));
  return data::fingerprint(fmt::format("{}", settings), hash);
}

/// Lets a signal end the command cleanly. It cannot while we wait for another program or rank.
data::OnProgress progress_for(const PredictCommand& command, const model::Ranks& ranks,
                              data::OnProgress progress) {
  const auto may_wait = [](const std::string& file) {
    return file.empty() || file == "-" || data::is_stream(file);
  };
  const bool waits =
      ranks.size() > 1 || may_wait(command.output) || std::ranges::any_of(command.inputs, may_wait);
  return waits ? progress : stoppable(std::move(progress));
}

bool reads_pages(const PredictCommand& command) {
  const auto is_paged = [](const std::string& input) {
    std::error_code error;
    return data::has_extension(input, {".pdf", ".xml"}) && fs::is_regular_file(input, error);
  };
  return command.pages || !record_format(command.line_format()) || !command.picture.empty() ||
         std::ranges::any_of(command.inputs, is_paged);
}

/// Pages are counted and named before the first is read, so a list on standard input is read to its
/// end here.
PageJob page_job(const PredictCommand& command, const model::Compute& compute,
                 std::uint64_t settings) {
  model::Ranks& ranks = *compute.ranks;
  Strings inputs;
  for (const std::string& input : ranks.leads() ? command.inputs : Strings()) {
    if (input != "-") {
      inputs.push_back(input);
      continue;
    }
    InputPaths listed({input}, {});
    while (std::optional<std::string> path = listed.next()) inputs.push_back(*std::move(path));
  }
  return {model::gather(ranks, inputs).front(),
          command.pages,
          command.labels,
          {command.lines, command.text, compute.threads, program_log(),
           progress_for(command, ranks, progress_of("pages")), open_finder(command.finding)},
          command.asked_format,
          command.output,
          command.picture,
          command.existing_text,
          command.drop_signature,
          command.resume,
          settings,
          files_read_by(command)};
}

/// An output that is named for another format would get plain text, or become a folder.
void check_output_name(const PredictCommand& command) {
  const bool is_other = data::has_extension(
      command.output,
      {".json", ".html", ".doc", ".docx", ".odt", ".rtf", ".xls", ".xlsx", ".epub"});
  if (std::error_code error;
      !is_other || command.asked_format || fs::is_directory(command.output, error))
    return;
  throw InputError(command.output + ": no format that crnn writes has this extension",
                   "use .txt, .csv, .tsv, .jsonl, .xml, .hocr or .pdf, or give --format");
}

int run(PredictCommand command) {
  check_output_name(command);
  ensure_program_for(command.reading.compute);
  data::check_encoding(command.labels.encoding);
  if (command.text == model::TextOrigin::read) command.labels.corrections = "none";
  if (command.text == model::TextOrigin::given && command.lines == model::LineOrigin::found) {
    throw InputError("--text given needs the lines that the XML gives", "leave out --lines found");
  }
  const std::shared_ptr<model::Ranks> ranks = join_job();
  if ((command.logits || command.decode.n_best > 1) && reads_pages(command)) {
    throw InputError("--logits and --n-best are for line images",
                     "crnn lines cuts pages into those");
  }
  if ((command.logits || command.decode.n_best > 1) && command.format() != RecordFormat::jsonl) {
    throw InputError(
        fmt::format("{} needs --format jsonl", command.logits ? "--logits" : "--n-best"));
  }
  model::Model model = model::open_readable_model(command.model, library_host());
  const model::Compute compute = start_compute(command.reading.compute, ranks);
  const model::Reader reader =
      open_reader(model, compute, command.reading,
                  {.decoding = model::open_decoding(command.decode, model.spec, library_host()),
                   .keep_logits = command.logits});
  const std::uint64_t settings = command.output.empty() ? 0 : settings_of(command, model, compute);
  model.weights.clear();  // The reader has its own packed copy.
  if (reads_pages(command))
    return predict_pages(page_job(command, compute, settings), reader, *ranks);
  return predict_lines({command.inputs, command.labels.corrections, command.format(),
                        command.output, command.resume, command.reading.batch_size, settings,
                        files_read_by(command), progress_for(command, *ranks, {})},
                       reader, compute);
}

}  // namespace

Action declare_predict(CLI::App& app) {
  return declare<PredictCommand>(app);
}

}  // namespace crnn::app
