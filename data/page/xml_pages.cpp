#include "data/page/xml_pages.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "data/base/folders.h"
#include "data/image/decode.h"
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
  // Not in any folder beside it, which may hold another book's page of the same number.
  if (const auto found =
          find_in(names("../image", "../Images", "../img", "../imgs", "../scans", "../jpg",
                        "../jpeg", "../png", "../tif", "../tiff", "../jp2", "../JPG", "../JPEG",
                        "../PNG", "../TIF", "../TIFF", "../JP2"))) {
    return *found;
  }
  return join_path(folder, named.empty() ? candidates[2] : named);
}

std::vector<cv::Point2d> parse_points(std::string_view text) {
  std::vector<double> numbers;
  for (std::size_t start = 0; (start = text.find_first_not_of(" ,()\t\n")) != std::string::npos;) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin() + start, text.end(), number);
    if (error != std::errc() || !(std::abs(number) <= kMaxImagePixels)) return {};
    numbers.push_back(number);
    text = {end, text.end()};
  }
  std::vector<cv::Point2d> points;
  for (std::size_t i = 0; numbers.size() % 2 == 0 && i < numbers.size(); i += 2) {
    points.emplace_back(numbers[i], numbers[i + 1]);
  }
  return points;
}

}  // namespace crnn::data
