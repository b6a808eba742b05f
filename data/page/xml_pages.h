#pragma once

#include <filesystem>
#include <string_view>

#include "data/page/page.h"

// Pages in XML. Each function takes the root of an XmlFile, gives a line for every TextLine in the
// file's order, and throws InputError.

namespace crnn::data {

/// Of any version, as eScriptorium and libraries write it.
Page read_alto(pugi::xml_node root);
/// From 2010 on, as Transkribus, eScriptorium and OCR-D write it.
Page read_page_xml(pugi::xml_node root);

/// Exports keep the images beside the XML, a folder up, or in a folder such as `../jpg`, and often
/// name them as they once were.
std::string find_scan(const std::filesystem::path& folder, const std::string& xml_name,
                      std::string named);

/// From `x,y x,y` or `x y x y`. Empty if it is anything else.
std::vector<cv::Point2d> parse_points(std::string_view text);

}  // namespace crnn::data
