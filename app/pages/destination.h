#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "app/output/result_file.h"
#include "app/pages/page_job.h"
#include "data/page/formats/scan_file.h"

namespace crnn::app {

/// One file, or standard output, and the pages that go into it. A document that cannot be opened
/// stands for itself as one page.
struct Output {
  ResultFile::Options file;
  std::vector<model::PageOfDocument> pages;
};

/// Whether a file in an input folder is an output of this job from an earlier run.
bool is_earlier_output(const PageJob& job, const std::string& file);

/// Decides which files a job writes, and what they are called.
class Destination {
 public:
  /// Both arguments must outlive it. Throws InputError if the pages cannot go where the job says.
  Destination(const PageJob& job, const std::vector<data::Document>& documents);

  PageFormat format() const { return format_; }
  bool is_folder() const { return is_folder_; }
  std::vector<Output> outputs() const;

  /// Throws InputError if writing `output` would replace an input, or a scan's transcription.
  void protect_inputs(const Output& output) const;
  void create_folders() const;
  /// Removes the XML files, and their images, of pages that a book no longer has. One that was
  /// edited is left, with a warning.
  void remove_lost_pages() const;

  /// How the page's output names its scan.
  std::string scan_name(const model::PageOfDocument& page) const;
  /// Where the image goes that an ALTO or PAGE file needs beside it. Empty if none is needed.
  std::filesystem::path image(const model::PageOfDocument& page) const;
  /// Empty if the job draws none.
  std::filesystem::path picture(const model::PageOfDocument& page) const;

 private:
  bool is_xml() const { return format_ == PageFormat::alto || format_ == PageFormat::page; }
  void check_format() const;
  void name_images();
  std::string stem(const model::PageOfDocument& page, bool numbered) const;
  std::filesystem::path file(const model::PageOfDocument& page) const;

  const PageJob& job_;
  const std::vector<data::Document>& documents_;
  PageFormat format_;
  bool is_folder_;
  bool is_file_;  ///< Whether the output is one regular file.
  std::vector<std::string> stems_;
  std::vector<std::string> image_names_;  ///< For each document that has an image of its own.
  std::set<std::filesystem::path> inputs_;
  std::set<std::filesystem::path> transcriptions_;
};

}  // namespace crnn::app
