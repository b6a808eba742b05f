#pragma once

#include <string>
#include <string_view>

#include "data/image/raster.h"
#include "data/system/output_file.h"

// Helpers for the HTML reports.

namespace crnn::app {

/// Escapes text for an element's content or a quoted attribute.
std::string escaped(std::string_view text);

/// An image that is embedded in the page.
std::string picture(const data::Image& pixels, std::string_view description);

/// A whole page around the markup `body`. It needs no other file and runs no script.
std::string html_page(std::string_view title, std::string_view body);

/// Opens the output file for an HTML report. Throws InputError.
data::OutputFile open_page(const std::filesystem::path& file, const Log& log);

}  // namespace crnn::app
