#include "app/output/result_file.h"

#include <algorithm>
#include <iostream>
#include <utility>

#include <unistd.h>

#include "app/output/records.h"
#include "app/output/text_output.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/random.h"

namespace crnn::app {

namespace fs = std::filesystem;

ResultFile::ResultFile(Options options) : options_(std::move(options)) {
  const fs::path& path = options_.path;
  if (path.empty()) return;
  data::OutputKind kind = options_.kind;
  kind.is_ours = [&](const fs::path& file) {
    return data::has_receipt(file) || options_.kind.is_ours(file);
  };
  data::check_replaceable(path, kind);
  if (data::is_stream(path)) {
    pipe_.open(path);
    return;
  }
  file_.emplace(path);
  if (options_.resume) saved_ = SavedParts(path);
}

std::ostream& ResultFile::out() {
  if (file_) return file_->out();
  if (!options_.path.empty()) return pipe_;
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  return is_terminal ? for_terminal_ : std::cout;
}

void ResultFile::write_part(std::uint64_t key, std::string_view result) {
  if (file_)
    parts_.push_back(
        {key, static_cast<std::uint64_t>(out().tellp()), result.size(), data::fingerprint(result)});
  out() << result;
}

void ResultFile::save(std::uint64_t key, std::string_view result) {
  if (!file_) return;
  if (!journal_.is_open()) {
    const fs::path path = journal_path(options_.path);
    data::create_folder(path.parent_path());
    std::error_code error;
    fs::resize_file(path, saved_.journal_size(), error);
    journal_.open(path, std::ios::app);
    // It holds the output's text, so it must be no more readable than that.
    fs::permissions(path, fs::status(file_->private_path()).permissions(), error);
  }
  write_journal_entry(journal_, key, result);
}

void ResultFile::flush() {
  if (std::string text = std::exchange(for_terminal_, {}).str(); !text.empty()) {
    std::ranges::replace(text, '\f', '\n');  // It would be shown as a question mark.
    std::cout << for_standard_output(text) << std::flush;
  }
  if (out().flush() && journal_.flush().good()) return;
  throw std::runtime_error(file_ ? options_.path.string() +
                                       ": cannot be written\n  free some space, and add --resume"
                                 : "the output cannot be written");
}

void ResultFile::commit(std::uint64_t job) {
  flush();
  if (!file_) return;
  const fs::path& path = options_.path;
  std::error_code error;
  if (options_.resume && data::is_finished(path, job)) {
    if (!data::is_unedited(path))
      options_.log.info("{} has been edited, and is left as it is", path.string());
  } else {
    const fs::path& draft = file_->private_path();
    data::Receipt receipt{
        0, options_.source,  fs::file_size(draft), data::fingerprint_of_file(draft),
        0, std::move(parts_)};
    if (fs::exists(path, error)) {
      const std::optional<data::Receipt> earlier = data::read_receipt(path);
      receipt.earlier_content = data::fingerprint_of_file(path);
      const bool is_ours =
          earlier && earlier->covers(receipt.earlier_content) && earlier->source == receipt.source;
      if (!is_ours && receipt.earlier_content != receipt.content && !fs::is_empty(path, error))
        data::keep_earlier_file(path, options_.log);
    }
    // Wherever a kill comes, the receipt must not call the old file finished, or the new one
    // edited.
    data::write_receipt(path, receipt);
    file_->commit();
    receipt.job = job;
    receipt.earlier_content = receipt.content;
    data::write_receipt(path, receipt);
  }
  fs::remove(journal_path(path), error);
}

data::OutputKind records_kind() {
  return {holds_records};
}

data::OutputKind kind_with_extension(std::string extension) {
  return {[](const fs::path& /*file*/) { return false; }, std::move(extension)};
}

}  // namespace crnn::app
