#pragma once

#include <filesystem>
#include <string>

namespace crnn::data {

/// The image of the XML file `xml_name` in `folder`, which that file calls `named`. Exports keep
/// the images beside the XML, a folder up, or in a folder such as `../jpg`, and often under another
/// name than the XML gives.
std::string find_scan(const std::filesystem::path& folder, const std::string& xml_name,
                      std::string named);

}  // namespace crnn::data
