#include "app/output/saved_parts.h"

#include <stdexcept>

#include <fmt/format.h>

#include "data/system/random.h"

namespace crnn::app {

namespace fs = std::filesystem;

SavedParts::SavedParts(const fs::path& output) : path_(output) {
  std::error_code error;
  if (fs::is_regular_file(output, error)) output_.open(output);
  for (const data::Part& part : data::read_receipt(output).value_or(data::Receipt()).parts) {
    if (data::read_part(output_, part)) in_output_[part.key] = part;
  }
  if (fs::is_regular_file(journal_path(output), error)) journal_.open(journal_path(output));
  for (data::Part part;
       journal_ >> std::hex >> part.key >> part.length >> part.content && journal_.get() == '\n';) {
    part.offset = journal_.tellg();
    if (!data::read_part(journal_, part)) break;
    in_journal_[part.key] = part;
    journal_size_ = part.offset + part.length;
  }
}

std::string SavedParts::read(std::uint64_t key) {
  std::optional<std::string> bytes;
  if (in_journal_.contains(key)) bytes = data::read_part(journal_, in_journal_.at(key));
  if (!bytes && in_output_.contains(key)) bytes = data::read_part(output_, in_output_.at(key));
  if (!bytes)
    throw std::runtime_error(path_.string() +
                             " was changed while it was being resumed\n  run the command again");
  return *std::move(bytes);
}

fs::path journal_path(const fs::path& output) {
  return data::receipt_path(output).replace_filename("." + output.filename().string() + ".read");
}

void write_journal_entry(std::ostream& journal, std::uint64_t key, std::string_view result) {
  journal << fmt::format("{:x} {:x} {:x}\n", key, result.size(), data::fingerprint(result))
          << result;
}

}  // namespace crnn::app
