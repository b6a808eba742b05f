#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/output/page_formats.h"
#include "model/page/page_stream.h"

namespace crnn::app {

/// What `predict` is asked to do with pages.
struct PageJob {
  std::vector<std::string> inputs;
  bool images_are_pages = false;
  data::ListingOptions labels;
  model::PageOptions reading;
  std::optional<PageFormat> format;  ///< Unset: by the output's extension, or else txt.
  std::string output;                ///< A folder or a file. Empty for standard output.
  std::string picture;               ///< A folder, or a PNG file for one page.
  data::ExistingText existing_text = data::ExistingText::keep;
  bool drop_signature = false;
  bool resume = false;
  std::uint64_t settings =
      0;  ///< A fingerprint of the model, and of the options that change results.
  std::vector<std::string> other_inputs;  ///< Files that must not be replaced.
};

}  // namespace crnn::app
