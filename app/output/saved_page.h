#pragma once

#include <string>
#include <string_view>

#include "data/page/page.h"

namespace crnn::app {

/// A page that has been read, as bytes for a journal or another rank. They hold what the writers
/// of hOCR and PDF need, since those formats cannot be joined from finished pieces.
std::string pack_page(const data::Page& page);

data::Page unpack_page(std::string_view bytes);

}  // namespace crnn::app
