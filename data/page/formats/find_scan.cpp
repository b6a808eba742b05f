#include "data/page/formats/find_scan.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "data/system/folders.h"
#include "data/text/names.h"

namespace crnn::data {
namespace fs = std::filesystem;

std::string find_scan(const fs::path& folder, const std::string& xml_name, std::string named) {
  std::ranges::replace(named, '\\', '/');
  std::vector<std::string> candidates = {named, named.substr(named.rfind('/') + 1)};
  for (const std::string_view extension : names(".png", ".jpg", ".jpeg", ".tif", ".tiff", ".jp2",
                                                ".PNG", ".JPG", ".JPEG", ".TIF", ".TIFF")) {
    candidates.push_back(fs::path(xml_name).replace_extension(extension).string());
  }
  const auto find_in = [&](auto places) -> std::optional<std::string> {
    for (const std::string& candidate : candidates) {
      for (const std::string_view place : places) {
        std::string path = join_path(folder / place, candidate);
        if (std::error_code error; fs::is_regular_file(path, error)) return path;
      }
    }
    return std::nullopt;
  };
  if (const auto found = find_in(names("", "..", "../images"))) return *found;
  // Only these sibling folders are searched. Others may hold another book's page of the same name.
  if (const auto found =
          find_in(names("../image", "../Images", "../img", "../imgs", "../scans", "../jpg",
                        "../jpeg", "../png", "../tif", "../tiff", "../jp2", "../JPG", "../JPEG",
                        "../PNG", "../TIF", "../TIFF", "../JP2"))) {
    return *found;
  }
  return join_path(folder, named.empty() ? candidates[2] : named);
}

}  // namespace crnn::data
