#include <algorithm>
#include <fstream>
#include <iostream>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/commands/commands.h"
#include "app/commands/input_paths.h"
#include "app/commands/shared_flags.h"
#include "app/library_log.h"
#include "app/output/records.h"
#include "app/runtime/gather.h"
#include "app/runtime/open_reader.h"
#include "data/base/file.h"
#include "data/base/input_error.h"
#include "data/base/prefetcher.h"
#include "data/image/decode.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

using Strings = std::vector<std::string>;

struct PredictCommand {
  model::ModelRequest model;
  ComputeConfig compute;
  std::vector<std::string> inputs;
  OutputFormat format = OutputFormat::tsv;
  std::string output;
  int batch_size = model::ReadOptions().batch_size;
  model::DecodeOptions decode;
  bool logits = false;
  bool resume = false;
};

void add_flags(CLI::App& app, PredictCommand& command) {
  app.description("Read line images");
  app.footer("Example:\n  crnn predict runs/lines/best.safetensors scans/ --format jsonl");
  add_model_flags(app, command.model);
  app.add_option("INPUT", command.inputs, "Images, folders, or - for a list on standard input")
      ->required();
  constexpr auto kFormats = enum_names(OutputFormat{});
  app.add_option_function<std::string>(
         "--format",
         [&](const std::string& name) { command.format = *data::enum_named<OutputFormat>(name); },
         "The default is tsv")
      ->check(CLI::IsMember(Strings(kFormats.begin(), kFormats.end())));
  CLI::Option* output = app.add_option("-o,--output", command.output, "Write to this file");
  app.add_flag("--resume", command.resume, "Go on after the file's last record")->needs(output);
  app.add_option("--n-best", command.decode.n_best, "Add the best few texts to the jsonl output")
      ->check(CLI::Range(1, 1000));
  add_decoding_flags(app, command.decode);
  app.add_flag("--logits", command.logits, "Add every frame's logits to the jsonl output");
  add_compute_flags(app, command.compute, command.batch_size);
}

/// A record for each of `paths`.
Strings read_files(const Strings& paths, const model::Reader& reader, const PredictCommand& command,
                   int threads) {
  struct Loaded {
    data::ScaledImage image;
    std::string error;
  };
  const auto loaded = data::parallel_map(paths.size(), threads, [&](std::size_t i) -> Loaded {
    try {
      return {reader.prepare(data::read_file(paths[i]), paths[i]), {}};
    } catch (const InputError& error) {
      spdlog::error("{}", error.what());
      return {{}, error.what()};
    }
  });
  std::vector<data::ScaledImage> images;
  for (const Loaded& input : loaded) {
    if (input.error.empty()) images.push_back(input.image);
  }
  const std::vector<model::Reading> readings = reader.read(images);
  auto reading = readings.begin();
  Strings records;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    records.push_back(
        loaded[i].error.empty()
            ? reading_record(command.format, paths[i], *reading++, loaded[i].image.original.width)
            : error_record(command.format, paths[i], loaded[i].error));
  }
  return records;
}

/// The leader's part: it alone sees standard input, and it alone writes.
class Job {
 public:
  explicit Job(const PredictCommand& command) : format_(command.format), inputs_(command.inputs) {
    const bool has_header = !command.output.empty() && open_output(command);
    if (!has_header) out() << header_record(format_);
  }

  Strings next_paths(std::size_t count) {
    Strings paths;
    while (paths.size() < count) {
      std::optional<std::string> path = inputs_.next();
      if (!path) break;
      paths.push_back(*std::move(path));
    }
    return paths;
  }

  /// Input i went to rank i modulo the number of ranks.
  void write(const Strings& paths, const std::vector<Strings>& records) {
    for (std::size_t i = 0; i < paths.size(); ++i) {
      const std::string& record = records[i % records.size()][i / records.size()];
      failures_ += is_error_record_of(format_, record, paths[i]) ? 1 : 0;
      out() << record;
    }
    if (out().flush()) return;
    throw std::runtime_error("the output cannot be written\n  free some space, and add --resume");
  }

  int exit_code() const {
    if (failures_ > 0) spdlog::error("{} input(s) could not be read", failures_);
    return failures_ > 0 ? 1 : 0;
  }

 private:
  std::ostream& out() { return file_.is_open() ? file_ : std::cout; }

  /// Returns true if --resume kept earlier output, and so its header.
  bool open_output(const PredictCommand& command) {
    const std::string& name = command.output;
    std::error_code error;
    const auto is_output = [&](const std::string& file) {
      return fs::equivalent(name, file, error);
    };
    if (data::is_image_name(name) || is_output(command.model.name) ||
        is_output(command.decode.lm) || is_output(command.decode.words)) {
      throw InputError(name + ": the output would replace an image or a model",
                       "give -o the name of a text file");
    }
    const std::size_t kept = command.resume && fs::exists(name, error) ? skip_finished(name) : 0;
    if (kept > 0) fs::resize_file(name, kept);
    file_.open(name, kept > 0 ? std::ios::app : std::ios::trunc);
    if (!file_)
      throw InputError(name + ": cannot be written: " + std::generic_category().message(errno));
    return kept > 0;
  }

  /// Passes over the inputs that the file has whole records of, and gives those records' size.
  std::size_t skip_finished(const std::string& name) {
    std::ifstream in(name);
    const std::string header = header_record(format_);
    std::size_t size = 0;
    std::size_t finished = 0;
    while (const std::optional<std::string> record = read_record(format_, in)) {
      size += record->size();
      if (size == header.size() && record == header) continue;
      const std::optional<std::string> path = inputs_.next();
      if (!path || !is_record_of(format_, *record, *path)) {
        throw InputError(fmt::format("{}: record {} is not the {} record of {}", name, finished + 1,
                                     data::name_of(format_), path.value_or("any input")),
                         "resume with the same inputs and --format, or give -o a new file");
      }
      failures_ += is_error_record_of(format_, *record, *path) ? 1 : 0;
      ++finished;
    }
    spdlog::info("{}: going on after {} finished inputs", name, finished);
    return size;
  }

  OutputFormat format_;
  InputPaths inputs_;
  std::ofstream file_;
  std::size_t failures_ = 0;
};

int run(const PredictCommand& command) {
  const std::shared_ptr<Ranks> ranks = join_ranks();
  if ((command.logits || command.decode.n_best > 1) && command.format != OutputFormat::jsonl) {
    throw InputError(
        fmt::format("{} needs --format jsonl", command.logits ? "--logits" : "--n-best"));
  }
  const model::Model model = model::open_readable_model(command.model, library_log());
  const Compute compute = start_compute(command.compute, ranks);
  const model::Reader reader =
      open_reader(model, compute,
                  {.batch_size = command.batch_size,
                   .decoding = model::open_decoding(command.decode, model.spec, library_log()),
                   .keep_logits = command.logits},
                  command.compute.precision);
  std::optional<Job> job;
  if (ranks->leads()) job.emplace(command);

  // A window at a time keeps memory flat. The first are small, so that results appear at once.
  const std::size_t full_window = std::max<std::size_t>(model::Reader::kWindow, command.batch_size);
  for (std::size_t window = 1;; window = std::min(8 * window, full_window)) {
    const Strings paths =
        gather(*ranks, job ? job->next_paths(window * ranks->size()) : Strings()).front();
    if (paths.empty()) return job ? job->exit_code() : 0;
    Strings share;
    for (std::size_t i = ranks->rank(); i < paths.size(); i += ranks->size())
      share.push_back(paths[i]);
    const auto records = gather(*ranks, read_files(share, reader, command, compute.threads));
    if (job) job->write(paths, records);
  }
}

}  // namespace

Action declare_predict(CLI::App& app) {
  return declare<PredictCommand>(app);
}

}  // namespace crnn::app
