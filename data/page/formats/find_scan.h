#pragma once

#include <filesystem>
#include <string>

namespace crnn::data {

/// Finds the image of the XML file `xml_name` in `folder`. `named` is the image's name as the XML
/// gives it. Exports keep the images beside the XML, a folder up, or in a folder such as `../jpg`,
/// and often under a different name.
std::string find_scan(const std::filesystem::path& folder, const std::string& xml_name,
                      std::string named);

}  // namespace crnn::data
