#pragma once

#include <fstream>

#include "app/output/records.h"
#include "data/page/document.h"

namespace crnn::app {

/// Opens the one file that takes the lines of all documents. With `resumed`, it keeps the records
/// of those that are surely finished, and gives their number. Throws InputError, with the file
/// untouched.
std::size_t open_record_file(std::ofstream& file, const std::string& path,
                             std::optional<OutputFormat> format,
                             const std::vector<data::Document>* resumed);

}  // namespace crnn::app
