#include <algorithm>
#include <mutex>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/cli/commands.h"
#include "app/cli/input_paths.h"
#include "app/cli/library_host.h"
#include "app/cli/progress_bar.h"
#include "app/cli/ranks.h"
#include "app/cli/reading.h"
#include "app/cli/shared_flags.h"
#include "app/output/finished_records.h"
#include "app/output/record_file.h"
#include "app/pages/predict_pages.h"
#include "data/page/page.h"
#include "data/sources/layouts/part_finder.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/prefetcher.h"
#include "data/text/strings.h"
#include "model/distributed/gather.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

using Strings = std::vector<std::string>;

struct PredictCommand {
  model::ModelRequest model;
  ReadingFlags reading;
  std::vector<std::string> inputs;
  std::optional<PageFormat> asked_format;
  std::string output;
  model::DecodeOptions decode;
  bool logits = false;
  bool resume = false;
  bool pages = false;
  model::LineOrigin lines = model::LineOrigin::given;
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
  app.description("Read line images, pages or PDFs");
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
  app.add_flag("--resume", command.resume, "Go on after the inputs that are finished")
      ->needs(output);
  app.add_flag("--pages", command.pages, "Images are whole pages, whose lines must be found");
  add_line_origin_flag(app, command.lines);
  app.add_option("--picture", command.picture, "Draw the pages' lines in this PNG file or folder");
  app.add_option("--n-best", command.decode.n_best, "Add the best few texts to the jsonl output")
      ->check(CLI::Range(1, 1000));
  add_decoding_flags(app, command.decode);
  app.add_flag("--logits", command.logits, "Add every frame's logits to the jsonl output");
  add_compute_flags(app, command.reading);
}

/// Throws InputError.
data::ScaledImage load(const std::string& path, const model::Reader& reader,
                       const Strings& arguments, data::PartFinder& parts) {
  if (const std::optional<data::Sample> part = parts.find(path)) {
    const data::Preprocessing& preprocessing = reader.spec().preprocessing;
    const data::Store& store = *part->store;
    return data::scale_image(
        store.decode(*part, store.fetch(*part).value_or(""), preprocessing.channels), preprocessing,
        path);
  }
  // A pipe that the user names is read. One that is only found in a folder is refused, because it
  // may have no writer and would block for ever.
  const auto is_its_folder = [&](const std::string& argument) {
    return path.starts_with(argument) && fs::is_directory(argument);
  };
  if (std::error_code error;
      fs::is_other(path, error) && std::ranges::any_of(arguments, is_its_folder)) {
    throw InputError(path + ": this is not a regular file");
  }
  return reader.prepare(data::read_file(path), path);
}

void warn_of_page(const std::string& path, data::Size size) {
  static std::once_flag warned;
  if (!data::looks_like_page(size)) return;
  std::call_once(warned, [&] {
    spdlog::warn("{} has {}x{} pixels and is read as one line\n  if it is a page, add --pages",
                 path, size.width, size.height);
  });
}

/// A record for each of `paths`.
Strings read_files(const Strings& paths, const model::Reader& reader, const PredictCommand& command,
                   data::PartFinder& parts, int threads) {
  struct Loaded {
    data::ScaledImage image;
    std::string error;
  };
  auto loaded = data::parallel_map(paths.size(), threads, [&](std::size_t i) -> Loaded {
    try {
      data::ScaledImage image = load(paths[i], reader, command.inputs, parts);
      warn_of_page(paths[i], image.original);
      return {std::move(image), {}};
    } catch (const InputError& error) {
      spdlog::error("{}", error.what());
      return {{}, error.what()};
    }
  });
  std::vector<data::ScaledImage> images;
  for (Loaded& input : loaded) {
    if (input.error.empty()) images.push_back(std::move(input.image));
  }
  const std::vector<model::Reading> readings = reader.read(images);
  auto reading = readings.begin();
  Strings records;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    records.push_back(loaded[i].error.empty()
                          ? reading_record(command.format(), paths[i], *reading++)
                          : error_record(command.format(), paths[i], loaded[i].error));
  }
  return records;
}

Strings files_read_by(const PredictCommand& command) {
  Strings files = command.inputs;
  files.insert(files.end(), {command.model.name, command.model.charset, command.decode.lm,
                             command.decode.words});
  std::ranges::replace(files, "-", "/dev/stdin");
  return files;
}

/// The input and output of `predict`. Only rank 0 has a Job, since it alone reads standard input
/// and writes the results.
class Job {
 public:
  explicit Job(const PredictCommand& command)
      : inputs_(command.inputs),
        format_(command.format()),
        file_({format_, command.output, files_read_by(command), program_log()},
              command.resume ? skip_finished(command.output) : nullptr) {}

  Strings next_paths(std::size_t count) {
    Strings paths;
    // This returns early instead of waiting for more paths, since the program that sends them may
    // be waiting for results.
    while (paths.empty() || (paths.size() < count && !inputs_.may_wait())) {
      std::optional<std::string> path = inputs_.next();
      if (!path) break;
      paths.push_back(*std::move(path));
    }
    return paths;
  }

  /// Input i went to rank i modulo the number of ranks.
  void write(const Strings& paths, const std::vector<Strings>& records) {
    std::string text;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      const std::string& record = records[i % records.size()][i / records.size()];
      failures_ += is_error_record_of(format_, record, paths[i]) ? 1 : 0;
      text += record;
    }
    file_.write(text);
  }

  int exit_code() const {
    if (failures_ == 0) return 0;
    spdlog::error("{} input(s) could not be read", failures_);
    return 1;
  }

 private:
  RecordFile::FindFinished skip_finished(const std::string& file) {
    return [this, &file](std::istream& records) {
      const Finished finished =
          finished_lines(records, format_, file, [&](bool peek) { return inputs_.next(peek); });
      spdlog::info("{}: going on after {} finished inputs", file, finished.inputs);
      failures_ = finished.failures;
      return finished.bytes;
    };
  }

  InputPaths inputs_;
  RecordFormat format_;
  std::size_t failures_ = 0;
  RecordFile file_;
};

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
PageJob page_job(const PredictCommand& command, model::Ranks& ranks) {
  Strings inputs;
  for (const std::string& input : ranks.leads() ? command.inputs : Strings()) {
    if (input != "-") {
      inputs.push_back(input);
      continue;
    }
    InputPaths listed({input});
    while (std::optional<std::string> path = listed.next()) inputs.push_back(*std::move(path));
  }
  return {model::gather(ranks, inputs).front(),
          command.pages,
          command.lines,
          command.asked_format,
          command.output,
          command.picture,
          command.resume,
          files_read_by(command),
          program_log(),
          progress_of("pages")};
}

int run(const PredictCommand& command) {
  ensure_program_for(command.reading.compute);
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
  model.weights.clear();  // The reader has its own packed copy.
  if (reads_pages(command)) return predict_pages(page_job(command, *ranks), reader, compute);
  data::PartFinder parts;
  std::optional<Job> job;
  if (ranks->leads()) job.emplace(command);

  // Inputs are read in windows, which bounds the memory. The first windows are small, so that
  // results appear at once.
  const std::size_t full_window =
      std::max<std::size_t>(model::Reader::kWindow, command.reading.batch_size);
  for (std::size_t window = 1;; window = std::min(8 * window, full_window)) {
    const Strings paths =
        model::gather(*ranks, job ? job->next_paths(window * ranks->size()) : Strings()).front();
    if (paths.empty()) return job ? job->exit_code() : 0;
    Strings shard;
    for (std::size_t i = ranks->rank(); i < paths.size(); i += ranks->size())
      shard.push_back(paths[i]);
    const auto records =
        model::gather(*ranks, read_files(shard, reader, command, parts, compute.threads));
    if (job) job->write(paths, records);
  }
}

}  // namespace

Action declare_predict(CLI::App& app) {
  return declare<PredictCommand>(app);
}

}  // namespace crnn::app
