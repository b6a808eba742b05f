#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/output/result_file.h"
#include "app/pages/destination.h"

namespace crnn::app {

/// What reading one page gives, in a form that can be saved or sent to another rank.
struct PageResult {
  std::uint64_t key = 0;  ///< 0 if the page could not be read.
  std::string bytes;      ///< Or the error's message.
};

/// The bytes of a PageResult. Throws InputError.
std::string result_of(const model::PageOfDocument& source, const data::Page& page,
                      const PageJob& job, const Destination& destination);

/// Puts the image of an ALTO or PAGE file beside it. Throws InputError.
void write_page_image(const model::PageOfDocument& page, const Destination& destination,
                      const Output& output);

/// Joins the results of pages into one output. Records have an error record for a page that could
/// not be read. A file of any other format would look whole without it, and so is not written.
class PageOutput {
 public:
  /// The arguments must outlive it. Throws InputError.
  PageOutput(const Output& output, const PageJob& job, const Destination& destination);

  ResultFile& file() { return file_; }
  /// Takes the pages in order. Throws InputError.
  void add(const model::PageOfDocument& page, const PageResult& result);
  /// Notes that a page is missing.
  void fail(const model::PageOfDocument& page, const std::string& error);
  /// Throws InputError.
  void finish();

 private:
  void start_page(const model::PageOfDocument& page);

  const Output& output_;
  const PageJob& job_;
  const Destination& destination_;
  ResultFile file_;
  std::optional<RecordFormat> records_;
  bool takes_gaps_;
  std::unique_ptr<data::PageWriter> writer_;
  std::uint64_t job_key_ = 1;
  std::string last_error_;
};

}  // namespace crnn::app
