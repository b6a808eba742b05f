#pragma once

#include "app/output/page_formats.h"
#include "model/device/compute.h"
#include "model/page/page_stream.h"
#include "model/read/reader.h"

namespace crnn::app {

struct PageJob {
  std::vector<std::string> inputs;
  bool images_are_pages = false;
  model::LineOrigin lines = model::LineOrigin::given;
  std::optional<PageFormat> format;  ///< Unset: by the output's extension, or else txt.
  std::string output;                ///< A folder or a file. Empty for standard output.
  std::string picture;               ///< A folder, or a PNG file for one page.
  bool resume = false;
  std::vector<std::string> other_inputs;  ///< Files that must not be replaced.
  Log log;
  data::OnProgress progress;
};

/// Gives the exit code. Throws InputError before any work.
int predict_pages(const PageJob& job, const model::Reader& reader, const model::Compute& compute);

}  // namespace crnn::app
