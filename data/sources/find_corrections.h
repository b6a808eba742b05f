#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "data/system/folders.h"

namespace crnn::data {

/// The corrections files that concern some data.
struct CorrectionFiles {
  std::vector<std::filesystem::path> own = {};
  /// Of the lines that may have been cut from these pages. Only their records of cut lines count.
  std::vector<std::filesystem::path> of_cut_lines = {};
  bool are_named = false;  ///< Whether the user named the file.
};

/// Where `crnn review` keeps the corrections of a folder or a label file.
std::filesystem::path usual_corrections_file(const std::filesystem::path& data);

/// `setting` is a file, `none`, or `auto` for the files in the folder of `data`, above it, and in
/// `folders`.
CorrectionFiles find_corrections(const std::string& setting, const std::filesystem::path& data,
                                 std::span<const FolderIndex> folders);

/// The same for any number of files and folders of pages. It adds the files of the folders beside
/// them, since that is where `review --pages` and most users put the lines that they cut.
CorrectionFiles find_page_corrections(const std::string& setting,
                                      std::span<const std::string> inputs);

}  // namespace crnn::data
