#include "data/page/formats/find_documents.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "data/image/codecs/header.h"
#include "data/page/formats/passed_over.h"
#include "data/system/folders.h"
#include "data/system/input_error.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

bool in_natural_order(const fs::path& a, const fs::path& b) {
  return std::ranges::lexicographical_compare(a, b, [](const fs::path& x, const fs::path& y) {
    return strverscmp(x.c_str(), y.c_str()) < 0;
  });
}

/// Whether two XML files mark mostly the same lines, and if so, whether `b` has the finer outlines.
std::optional<bool> is_finer_duplicate(const Document& a, const Document& b) {
  constexpr Size kCommonSize{10'000, 10'000};
  std::array<std::vector<Box>, 2> boxes;
  std::array<std::pair<std::size_t, std::size_t>, 2> worth{};  // Lines with text, and corners.
  for (const int i : {0, 1}) {
    const Page page = read_xml_page(i == 0 ? a : b);
    const Size size = page.stated_size.is_usable() ? Size{static_cast<int>(page.stated_size.width),
                                                          static_cast<int>(page.stated_size.height)}
                                                   : kCommonSize;
    for (const Page::Line& line : page.lines) {
      boxes[i].push_back(bounding_box(rescaled(line.shape, size, kCommonSize).outline));
      worth[i].first += strip(line.text).empty() ? 0 : 1;
      worth[i].second += line.shape.outline.size();
    }
  }
  const std::size_t common = std::ranges::count_if(boxes[0], [&](const Box& box) {
    return std::ranges::any_of(boxes[1],
                               [&](const Box& other) { return overlap_of(box, other) >= 0.5; });
  });
  if (2 * common < std::min(boxes[0].size(), boxes[1].size())) return std::nullopt;
  return worth[1] >= worth[0];
}

/// Drops the images that XML files describe, and one of two XML files for the same lines, as in an
/// export with both alto/ and page/.
void keep_each_page_once(std::vector<Document>& documents, const Log& log) {
  std::error_code error;
  std::map<fs::path, std::size_t> described;
  std::vector<bool> dropped(documents.size());
  std::string example;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    if (!documents[i].is_xml() || documents[i].pages == 0) continue;
    const auto [entry, is_new] =
        described.try_emplace(fs::weakly_canonical(documents[i].scan, error), i);
    const auto is_finer =
        is_new ? std::nullopt : is_finer_duplicate(documents[entry->second], documents[i]);
    if (!is_finer) continue;
    const std::size_t other = *is_finer ? std::exchange(entry->second, i) : i;
    dropped[other] = true;
    example = fmt::format("{} is passed over for {}", documents[other].path,
                          documents[entry->second].path);
  }
  if (!example.empty())
    log.warn("{} page(s) are in two XML files, and are read once: {}",
             std::ranges::count(dropped, true), example);
  // The XML that `predict` writes comes with a copy of its image, named NAME or NAME-2.
  std::multimap<fs::path, fs::path> by_name;
  for (const auto& [scan, position] : described) {
    const std::string stem = scan.stem();
    by_name.emplace(stem, scan);
    by_name.emplace(stem.substr(0, stem.rfind('-')), scan);
  }
  const auto has_described_copy = [&](const fs::path& image) {
    const auto [first, last] = by_name.equal_range(image.stem());
    return std::any_of(first, last,
                       [&](const auto& entry) { return have_same_bytes(image, entry.second); });
  };
  std::vector<Document> kept;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    // XML that names a file of several pages is refused, and must not hide that file.
    const bool is_described = !documents[i].is_xml() && documents[i].pages <= 1 &&
                              documents[i].kind != Document::Kind::pdf &&
                              (described.contains(fs::weakly_canonical(documents[i].path, error)) ||
                               has_described_copy(documents[i].path));
    if (!dropped[i] && !is_described) kept.push_back(std::move(documents[i]));
  }
  documents = std::move(kept);
}

std::vector<Document> documents_in(const std::string& root, const DocumentOptions& options,
                                   const std::function<bool(const std::string&)>& is_output) {
  const bool pages = options.images_are_pages;
  std::vector<Document> documents;
  std::vector<std::string> others;
  std::vector<FolderIndex> folders = index_folders(root);
  std::ranges::stable_sort(folders, in_natural_order, &FolderIndex::path);
  for (auto& [folder, names] : folders) {
    std::ranges::stable_sort(names, in_natural_order);
    for (const std::string& name : names) {
      const std::string path = folder / name;
      if (is_output && is_output(path)) continue;
      const bool is_scan = is_image_name(name) && !name.ends_with(".lines.png");
      if (is_scan || (pages && has_extension(name, {".pdf", ".xml"}) && holds_pages(path))) {
        documents.push_back(open_document(path, options));
      } else {
        others.push_back(path);
      }
    }
  }
  std::set<std::string> transcriptions;
  for (const Document& document : documents)
    transcriptions.insert(find_transcription(document).value_or(""));
  PassedOver passed_over;
  for (const std::string& path : others) {
    if (!transcriptions.contains(path)) passed_over.add(path);
  }
  passed_over.report(root, pages ? "images, PDF, ALTO or PAGE" : "images", options.log);
  keep_each_page_once(documents, options.log);
  if (documents.empty())
    throw InputError(root + ": there are no " + (pages ? "pages" : "images") + " in this folder");
  return documents;
}

}  // namespace

std::vector<Document> list_documents(const std::vector<std::string>& arguments,
                                     const DocumentOptions& options,
                                     const std::function<bool(const std::string&)>& is_output) {
  std::error_code error;
  const auto exists = [&](const std::string& path) { return fs::exists(path, error); };
  if (!arguments.empty() && std::ranges::none_of(arguments, exists)) {
    throw InputError(arguments.front() + ": no such file or folder");
  }
  std::vector<Document> documents;
  for (const std::string& argument : arguments) {
    if (fs::is_directory(argument, error)) {
      std::ranges::move(documents_in(argument, options, is_output), std::back_inserter(documents));
    } else {
      documents.push_back(open_document(argument, options));
    }
  }
  return documents;
}

std::vector<std::string> distinct_stems(const std::vector<Document>& documents, const Log& log) {
  std::vector<std::string> stems;
  stems.reserve(documents.size());
  for (const Document& document : documents) stems.push_back(fs::path(document.path).stem());
  const std::set<std::string> natural(stems.begin(), stems.end());
  std::set<std::string> taken;
  for (std::size_t i = 0; i < stems.size(); ++i) {
    const std::string stem = stems[i];
    if (taken.insert(stem).second) continue;
    for (int number = 2; natural.contains(stems[i]) || !taken.insert(stems[i]).second; ++number) {
      stems[i] = fmt::format("{}-{}", stem, number);
    }
    log.info("{} is named {}, since an earlier input has its name", documents[i].path, stems[i]);
  }
  return stems;
}

std::optional<std::string> find_transcription(const Document& document) {
  for (const char* extension : {".gt.txt", ".txt"}) {
    std::string file = fs::path(document.path).replace_extension(extension);
    if (std::error_code error; fs::is_regular_file(file, error)) return file;
  }
  return std::nullopt;
}

}  // namespace crnn::data
