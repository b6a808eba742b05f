#pragma once

#include "app/pages/documents.h"
#include "app/pages/page_outputs.h"
#include "app/runtime/compute.h"
#include "model/read/reader.h"

namespace crnn::app {

struct PageJob {
  std::vector<std::string> inputs;
  bool images_are_pages = false;
  LineOrigin lines = LineOrigin::given;
  std::optional<PageFormat> format;  ///< Unset: by the output's extension, or else txt.
  std::string output;                ///< A folder or a file. Empty for standard output.
  std::string picture;               ///< A folder, or a PNG file for one page.
  bool resume = false;
  std::vector<std::string> other_inputs;  ///< Files that must not be replaced.
};

/// Gives the exit code. Throws InputError before any work.
int predict_pages(const PageJob& job, const model::Reader& reader, const Compute& compute);

}  // namespace crnn::app
