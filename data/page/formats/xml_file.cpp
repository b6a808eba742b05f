#include "data/page/formats/xml_file.h"

#include <algorithm>

#include <fmt/format.h>

#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

/// The encoding in the XML declaration, or empty if there is none or it is unknown. A declared UTF
/// encoding is ignored too, because editors leave it in files that they save in another encoding.
std::string declared_encoding(std::string_view bytes) {
  if (!bytes.starts_with("<?xml")) return {};
  const std::string_view declaration = bytes.substr(0, bytes.find('>'));
  const std::size_t quote = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (quote == std::string_view::npos) return {};
  const std::string_view rest = declaration.substr(quote + 1);
  const std::string name(rest.substr(0, rest.find_first_of("\"'")));
  return ascii_lower(name).starts_with("utf") || !is_known_encoding(name) ? "" : name;
}

/// Removes namespace prefixes from element names. It stops at the first node that is too deep.
struct PrefixRemover : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    const std::string_view name = node.name();
    if (const std::size_t colon = name.find(':'); colon != std::string_view::npos) {
      node.set_name(std::string(name.substr(colon + 1)).c_str());
    }
    return depth() < XmlFile::kMaxDepth;
  }
};

}  // namespace

XmlFile::XmlFile(const std::string& file, TextReader& reader, bool verbatim) {
  const std::string bytes = read_file(file, kMaxBytes);
  const std::string text = reader.decode(bytes, file, declared_encoding(bytes));
  if (std::ranges::count(text, '<') > kMaxTags) {
    throw InputError(fmt::format("{}: the XML has over {} tags", file, kMaxTags),
                     "export one file for each page");
  }
  for (std::ptrdiff_t i = 0; i < std::ssize(text); ++i) {
    if (text[i] == '\n') line_ends_.push_back(i);
  }
  // pugixml does not expand entities, which is safe, but would leave "&name;" in a label.
  if (const std::size_t entity = text.find("<!ENTITY"); entity != std::string::npos) {
    throw InputError(fmt::format("{}:{}: XML entities are not expanded", file, line_at(entity)),
                     "write out their text, as xmllint --noent --dropdtd does");
  }
  const unsigned options =
      verbatim ? pugi::parse_full | pugi::parse_ws_pcdata : pugi::parse_default;
  const pugi::xml_parse_result result =
      document_.load_buffer(text.data(), text.size(), options, pugi::encoding_utf8);
  if (!result) {
    throw InputError(fmt::format("{}:{}: not valid XML: {}", file, line_at(result.offset),
                                 result.description()));
  }
  if (PrefixRemover walker; !verbatim && !document_.traverse(walker)) {
    throw InputError(fmt::format("{}: XML is nested over {} deep", file, kMaxDepth));
  }
}

bool is_xml_of(const std::filesystem::path& folder, const std::string& name,
               std::string_view root) {
  if (!has_extension(name, {".xml"})) return false;
  const std::string head = peek_text(folder / name);
  return std::ranges::any_of(split(head, '<'), [&](std::string_view tag) {
    tag = tag.substr(0, tag.find_first_of(" \t\n>"));
    return tag.substr(tag.find(':') + 1) == root;
  });
}

}  // namespace crnn::data
