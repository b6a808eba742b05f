#pragma once

#include <fstream>
#include <set>

#include "app/output/pages/page_writer.h"
#include "app/output/records.h"

namespace crnn::app {

enum class PageFormat { tsv, csv, jsonl, txt, alto, page, hocr, pdf };

constexpr auto enum_names(PageFormat) {
  return data::names("tsv", "csv", "jsonl", "txt", "alto", "page", "hocr", "pdf");
}

/// Nothing for a format that is no table of records.
std::optional<OutputFormat> record_format(PageFormat format);
std::string extension_of(PageFormat format);

/// The writer of `format` for this document, which may be to rewrite its own XML.
OpenWriter writer_for(PageFormat format, const data::Document& document, bool lines_are_found);

/// A file that is written bit by bit under another name, and so is whole or absent.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  std::ostream& out() { return out_; }
  /// A file that is in its place, and differs, is kept aside: it may have been corrected.
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path part_;
  std::ofstream out_;
};

/// The files that a command reads, which none of its outputs may replace.
class ProtectedFiles {
 public:
  ProtectedFiles(const std::vector<data::Document>& documents,
                 const std::vector<std::string>& others);

  /// Throws InputError if `output` is one.
  void check(const std::filesystem::path& output) const;

 private:
  std::set<std::filesystem::path> files_;
};

}  // namespace crnn::app
