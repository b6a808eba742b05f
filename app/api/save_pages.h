#pragma once

#include <filesystem>
#include <span>

#include "app/api/document.h"
#include "app/output/page_formats.h"

namespace crnn::app::api {

/// Writes the pages into one file, by the rules of `crnn predict -o`. Throws InputError.
void save_pages(std::span<const PageWithDocument* const> pages, const std::filesystem::path& path,
                PageFormat format, const Log& log);

}  // namespace crnn::app::api
