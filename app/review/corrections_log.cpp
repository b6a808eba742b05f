#include "app/review/corrections_log.h"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>
#include <sys/stat.h>

#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/output_file.h"

namespace crnn::app {

std::int64_t time_after(std::int64_t last) {
  using namespace std::chrono;
  const auto now = duration_cast<milliseconds>(system_clock::now().time_since_epoch());
  return std::max<std::int64_t>(last + 1, now.count());
}

CorrectionsLog::CorrectionsLog(std::filesystem::path file, const Log& log)
    : file_(std::move(file)), lock_(file_) {
  if (lock_.held_by_another()) {
    throw InputError(file_.string() + ": another crnn review is using this",
                     "open the address that it printed, or stop it");
  }
  if (access(file_.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("{}: the corrections cannot be written there", file_.string()),
                     "give --corrections a file in a folder where you may write");
  }
  const std::string bytes = data::read_file(file_);
  // Refuses a file of another kind, before anything is added to it.
  data::read_corrections(file_, {});
  if (bytes.find('\0') != std::string::npos) {
    throw InputError(file_.string() + ": this was saved as UTF-16", "save it as UTF-8");
  }
  if (const std::size_t whole = data::whole_records(bytes).size(); whole < bytes.size()) {
    const std::filesystem::path copy = data::copy_aside(file_);
    log.warn("{}: the last record is cut short, as by a kill, and is left out; {} has it",
             file_.string(), copy.filename().string());
    std::filesystem::resize_file(file_, whole);
  }
  descriptor_ = ::open(file_.c_str(), O_RDWR | O_APPEND | O_CLOEXEC);
  data::sync_to_disk(std::filesystem::absolute(file_).parent_path());
}

CorrectionsLog::~CorrectionsLog() {
  if (std::error_code error; std::filesystem::is_empty(file_, error)) unlink(file_.c_str());
  close(descriptor_);
}

void CorrectionsLog::add(const std::string& records) {
  struct stat status{};
  struct stat named{};
  // An editor saves by replacing the file, and what was added to the old one would be lost.
  if (fstat(descriptor_, &status) != 0 || stat(file_.c_str(), &named) != 0 ||
      status.st_ino != named.st_ino || status.st_dev != named.st_dev) {
    throw std::runtime_error(file_.string() + " was replaced or removed; start crnn review again");
  }
  char last = '\n';
  const bool ends_line = pread(descriptor_, &last, 1, status.st_size - 1) != 1 || last == '\n';
  const std::string record = (ends_line ? "" : "\n") + records;
  errno = ENOSPC;  // A short write sets no errno, and means that the disk is full.
  if (write(descriptor_, record.data(), record.size()) == std::ssize(record) &&
      fdatasync(descriptor_) == 0) {
    return;
  }
  const std::string reason = std::generic_category().message(errno);
  std::error_code ignored;
  std::filesystem::resize_file(file_, status.st_size, ignored);
  throw std::runtime_error(fmt::format("{}: cannot be written: {}", file_.string(), reason));
}

}  // namespace crnn::app
