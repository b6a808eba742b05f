#include "data/page/formats/find_scan.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "data/image/codecs/header.h"
#include "data/page/formats/markup.h"
#include "data/system/folders.h"
#include "data/system/input_error.h"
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
  // When both were kept aside, the name in the XML is that of the image that replaced its own.
  if (const std::size_t mark = xml_name.rfind(".earlier-"); mark != std::string::npos) {
    const std::string suffix = fs::path(xml_name.substr(mark)).stem();
    candidates.insert(
        candidates.begin(),
        fs::path(candidates[1]).replace_extension(suffix + fs::path(named).extension().string()));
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
  return join_path(folder,
                   named.empty() ? fs::path(xml_name).replace_extension(".png").string() : named);
}

void check_described_scan(std::string_view bytes, const std::string& scan,
                          std::uint64_t stated_fingerprint,
                          const std::function<std::uint64_t()>& fingerprint) {
  if (bytes.starts_with("%PDF-") ||
      read_image_header(bytes).value_or(ImageHeader()).has_more_pages) {
    throw InputError(
        scan + ": an XML file names this as its image, but it is a PDF or has several pages",
        "give each page an image of its own, as crnn predict does when -o is a folder");
  }
  if (stated_fingerprint == 0 || stated_fingerprint == fingerprint()) return;
  throw InputError(scan + ": this is not the image that its XML file was made from",
                   fmt::format("put that one back; if this is the same page, only cleaned or "
                               "compressed, delete the element with {} from the XML",
                               kFingerprintName));
}

}  // namespace crnn::data
