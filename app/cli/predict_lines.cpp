#include "app/cli/predict_lines.h"

#include <algorithm>
#include <mutex>

#include <spdlog/spdlog.h>

#include "app/cli/input_paths.h"
#include "app/cli/log.h"
#include "app/output/result_file.h"
#include "data/image/codecs/header.h"
#include "data/page/page.h"
#include "data/sources/layouts/line_inputs.h"
#include "data/system/input_error.h"
#include "data/system/prefetcher.h"
#include "model/distributed/gather.h"
#include "model/read/legibility.h"

namespace crnn::app {

namespace fs = std::filesystem;
namespace {

using Strings = std::vector<std::string>;
/// A line's key, as in Part, and its record. The key of an error is 0.
using Result = std::pair<std::uint64_t, std::string>;

void warn_of_page(const std::string& path, data::Size size) {
  static std::once_flag warned;
  if (!data::looks_like_page(size)) return;
  std::call_once(warned, [&] {
    spdlog::warn("{} has {}x{} pixels and is read as one line\n  if it is a page, add --pages",
                 path, size.width, size.height);
  });
}

class LineReader {
 public:
  LineReader(const LineJob& job, const model::Reader& reader, int threads)
      : job_(job), reader_(reader), threads_(threads), inputs_(job.corrections, program_log()) {}

  /// The key that each path's result would have. It is 0 for a pipe, which can be read only once.
  std::vector<std::uint64_t> keys_of(const Strings& paths) {
    return data::parallel_map(paths.size(), threads_, [&](std::size_t i) -> std::uint64_t {
      try {
        return data::is_stream(paths[i]) ? 0 : key_of(paths[i], inputs_.open(paths[i]));
      } catch (const InputError&) {
        return 0;
      }
    });
  }

  std::vector<Result> read(const Strings& paths) {
    auto loaded =
        data::parallel_map(paths.size(), threads_, [&](std::size_t i) { return load(paths[i]); });
    std::vector<data::ScaledImage> images;
    std::vector<Text> typed;
    for (Loaded& input : loaded) {
      if (input.key == 0) continue;
      images.push_back(std::move(input.image));
      typed.push_back(std::move(input.typed));
    }
    const std::vector<model::Reading> readings = reader_.read(images, typed);
    typed_ += std::ranges::count_if(readings, &model::Reading::is_typed);
    for (const model::Reading& line : readings) {
      if (!line.is_typed) legibility_.add(line.text.size(), line.confidence);
    }
    auto reading = readings.begin();
    std::vector<Result> results;
    results.reserve(paths.size());
    for (std::size_t i = 0; i < paths.size(); ++i) {
      results.emplace_back(
          loaded[i].key, loaded[i].key != 0 ? reading_record(job_.format, paths[i], *reading++)
                                            : error_record(job_.format, paths[i], loaded[i].error));
    }
    return results;
  }

  std::size_t typed() const { return typed_; }
  bool are_illegible() const { return legibility_.is_poor(); }

 private:
  struct Loaded {
    std::uint64_t key = 0;
    data::ScaledImage image = {};
    Text typed = {};
    std::string error = {};
  };

  std::uint64_t key_of(const std::string& path, const data::LineInput& input) const {
    return data::Random{job_.settings, static_cast<std::uint64_t>(job_.format),
                        data::fingerprint(path), data::fingerprint(input.bytes),
                        data::fingerprint(data::to_utf8(input.typed))}
        .next();
  }

  Loaded load(const std::string& path) try {
    // A pipe that the user names is read. One that is only found in a folder is refused, because it
    // may have no writer and would block for ever.
    const auto is_its_folder = [&](const std::string& argument) {
      return path.starts_with(argument) && fs::is_directory(argument);
    };
    if (std::error_code error;
        fs::is_other(path, error) && std::ranges::any_of(job_.inputs, is_its_folder)) {
      throw InputError(path + ": this is not a regular file");
    }
    const data::LineInput input = inputs_.open(path);
    const data::Preprocessing& preprocessing = reader_.spec().preprocessing;
    data::ScaledImage image =
        input.part ? data::scale_image(input.part->store->decode(*input.part, input.bytes,
                                                                 preprocessing.channels),
                                       preprocessing, path)
                   : reader_.prepare(input.bytes, path);
    warn_of_page(path, image.original);
    return {key_of(path, input), std::move(image), input.typed};
  } catch (const InputError& error) {
    spdlog::error("{}", error.what());
    return {.error = error.what()};
  }

  const LineJob& job_;
  const model::Reader& reader_;
  int threads_;
  data::LineInputs inputs_;
  std::size_t typed_ = 0;
  model::Legibility legibility_;
};

ResultFile::Options output_of(const LineJob& job) {
  if (data::is_image_name(job.output))
    throw InputError(job.output + ": the output would replace an image",
                     "give -o the name of a text file");
  for (const std::string& input : job.other_inputs) {
    if (std::error_code error;
        fs::is_regular_file(job.output, error) && fs::equivalent(job.output, input, error)) {
      throw InputError(job.output + ": the output would replace one of the inputs",
                       "choose another name");
    }
  }
  return {job.output, records_kind(), 0, job.resume, program_log()};
}

/// The leader's side of the job: which lines are next, and where their records go.
class Leader {
 public:
  explicit Leader(const LineJob& job)
      : job_(job), inputs_(job.inputs, program_log()), file_(output_of(job)) {
    file_.out() << header_record(job.format);
  }

  /// The next paths that must be read, at most `count`. Empty at the end.
  Strings next_paths(std::size_t count, LineReader& reader) {
    while (true) {
      if (job_.progress) job_.progress(0, 0);
      Strings paths;
      // This returns early instead of waiting for more paths, since the program that sends them may
      // be waiting for results.
      while (paths.empty() || (paths.size() < count && !inputs_.may_wait())) {
        std::optional<std::string> path = inputs_.next();
        if (!path) break;
        paths.push_back(*std::move(path));
      }
      saved_ =
          file_.saved().empty() ? std::vector<std::uint64_t>(paths.size()) : reader.keys_of(paths);
      Strings due;
      for (std::size_t i = 0; i < paths.size(); ++i) {
        if (!file_.saved().contains(saved_[i])) saved_[i] = 0;
        if (saved_[i] == 0) due.push_back(paths[i]);
      }
      if (!due.empty() || paths.empty()) return due;
      write({});
    }
  }

  /// Path i of the last `next_paths` went to rank i modulo the number of ranks.
  void write(const std::vector<std::vector<Result>>& results) {
    for (std::size_t i = 0; const std::uint64_t saved : saved_) {
      const auto [key, record] = saved != 0 ? Result(saved, file_.saved().read(saved))
                                            : results[i % results.size()][i / results.size()];
      ++(saved != 0 ? reused_ : i);
      job_key_ = data::job_with(job_key_, key);
      if (key == 0) {
        ++failures_;
        file_.out() << record;
        continue;
      }
      if (saved == 0) file_.save(key, record);
      file_.write_part(key, record);
    }
    file_.flush();
  }

  int finish() {
    if (job_.resume) spdlog::info("{}: went on after {} finished inputs", job_.output, reused_);
    file_.commit(job_key_);
    if (failures_ == 0) return 0;
    spdlog::error("{} input(s) could not be read", failures_);
    return 1;
  }

 private:
  const LineJob& job_;
  InputPaths inputs_;
  ResultFile file_;
  std::vector<std::uint64_t>
      saved_;  ///< For each path of this round, the key of its saved record, or 0.
  std::uint64_t job_key_ = 1;
  std::size_t reused_ = 0;
  std::size_t failures_ = 0;
};

}  // namespace

int predict_lines(const LineJob& job, const model::Reader& reader, const model::Compute& compute) {
  model::Ranks& ranks = *compute.ranks;
  LineReader lines(job, reader, compute.threads);
  std::optional<Leader> leader;
  if (ranks.leads()) leader.emplace(job);
  // Inputs are read in windows, which bounds the memory. The first windows are small, so that
  // results appear at once.
  const std::size_t full_window = std::max<std::size_t>(model::Reader::kWindow, job.batch_size);
  for (std::size_t window = 1;; window = std::min(8 * window, full_window)) {
    const Strings paths =
        model::gather(ranks, leader ? leader->next_paths(window * ranks.size(), lines) : Strings())
            .front();
    if (paths.empty()) break;
    Strings shard;
    for (std::size_t i = ranks.rank(); i < paths.size(); i += ranks.size())
      shard.push_back(paths[i]);
    const auto results = model::gather(ranks, lines.read(shard));
    if (leader) leader->write(results);
  }
  if (lines.typed() > 0)
    spdlog::info("{} line(s) keep the text of their review; --text read reads them anew",
                 lines.typed());
  if (lines.are_illegible()) spdlog::warn("{}", model::kIllegibleAdvice);
  return leader ? leader->finish() : 0;
}

}  // namespace crnn::app
