#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <unordered_map>

#include "data/system/receipt.h"

namespace crnn::app {

/// The results that `--resume` need not make again: those in the output that nobody has edited, and
/// those in the journal of an interrupted run.
class SavedParts {
 public:
  SavedParts() = default;
  explicit SavedParts(const std::filesystem::path& output);

  bool empty() const { return in_output_.empty() && in_journal_.empty(); }
  bool contains(std::uint64_t key) const {
    return in_output_.contains(key) || in_journal_.contains(key);
  }
  /// Throws if it is not there.
  std::string read(std::uint64_t key);
  /// Where the journal's last whole entry ends.
  std::uint64_t journal_size() const { return journal_size_; }

 private:
  std::filesystem::path path_;
  std::ifstream output_;
  std::ifstream journal_;
  std::unordered_map<std::uint64_t, data::Part> in_output_;
  std::unordered_map<std::uint64_t, data::Part> in_journal_;
  std::uint64_t journal_size_ = 0;
};

/// Where results are kept until their output is written.
std::filesystem::path journal_path(const std::filesystem::path& output);

void write_journal_entry(std::ostream& journal, std::uint64_t key, std::string_view result);

}  // namespace crnn::app
