#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "model/train/tasks/lines/marked_pages.h"

namespace crnn::app {

/// An HTML page with a line finder's scores and curves, and its worst pages with their lines drawn.
std::string finder_report(const std::string& model, std::span<const model::ScoredPage> pages,
                          const std::filesystem::path& metrics);

}  // namespace crnn::app
