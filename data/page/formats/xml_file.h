#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "data/page/page.h"
#include "data/text/text_reader.h"

namespace crnn::data {

/// A parsed XML file whose elements have lost their namespace prefixes.
class XmlFile {
 public:
  static constexpr std::size_t kMaxBytes = 100'000'000;
  static constexpr int kMaxDepth = 100;
  static constexpr int kMaxTags = 2'000'000;  ///< A parsed tag takes 20 times its size in memory.

  /// Throws InputError for malformed XML, for entity declarations, and past the limits. `verbatim`
  /// keeps the prefixes, comments and white space, for writing the file back.
  XmlFile(const std::string& file, TextReader& reader, bool verbatim = false);

  pugi::xml_node root() const { return document_.document_element(); }
  int line_of(pugi::xml_node node) const { return line_at(node.offset_debug()); }

 private:
  int line_at(std::ptrdiff_t offset) const {
    return 1 + static_cast<int>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin());
  }

  pugi::xml_document document_;
  std::vector<std::ptrdiff_t> line_ends_;
};

/// Whether the file is named `.xml` and opens an element of this name near its start.
bool is_xml_of(const std::filesystem::path& folder, const std::string& name, std::string_view root);

}  // namespace crnn::data
