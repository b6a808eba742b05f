#include "data/page/formats/repeated_pages.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "data/page/formats/open_document.h"
#include "data/page/line_identity.h"
#include "data/system/folders.h"
#include "data/system/receipt.h"
#include "data/text/strings.h"

namespace crnn::data {

namespace fs = std::filesystem;
namespace {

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
void prefer_xml(std::vector<Document>& documents, const Log& log) {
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

/// Drops each book whose pages `predict` has all written as XML, which may have been corrected
/// since.
void prefer_xml_of_books(std::vector<Document>& documents, const Log& log) {
  std::map<fs::path, std::map<std::uint64_t, std::size_t>> pages_by_source;
  for (const Document& document : documents) {
    const auto receipt = document.is_xml() ? read_receipt(document.path) : std::nullopt;
    if (receipt) ++pages_by_source[fs::path(document.path).parent_path()][receipt->source];
  }
  std::erase_if(documents, [&](const Document& book) {
    if (book.kind != Document::Kind::pdf && book.pages < 2) return false;
    for (auto& [folder, counts] : pages_by_source) {
      if (book.pages == 0 || counts[source_in(folder, book.path)] != book.pages) continue;
      log.info("{} is read through its XML files in {}", book.path, folder.string());
      return true;
    }
    return false;
  });
}

/// Drops cut lines, searchable PDFs and pictures, unless the folder has nothing else.
void drop_own_files(std::vector<Document>& documents, const Log& log) {
  const auto is_original = [](const Document& document) {
    return document.is_xml() ||
           !(has_receipt(document.path) || origin_in(read_head(document.path)).is_known());
  };
  const auto own = std::ranges::stable_partition(documents, is_original);
  if (own.empty() || own.size() == documents.size()) return;
  log.warn(
      "passed over {} file(s) that crnn made from other pages, such as {}\n  to read such a file, "
      "name it",
      own.size(), own.front().path);
  documents.erase(own.begin(), own.end());
}

}  // namespace

void drop_shared_pages(std::vector<Document>& documents, const Log& log) {
  std::set<fs::path> seen;
  std::erase_if(documents, [&](const Document& document) {
    const fs::path file = document.path;
    return !seen.insert(real_folder(file.parent_path()) / file.filename()).second;
  });
  prefer_xml(documents, log);
}

void keep_each_page_once(std::vector<Document>& documents, const Log& log) {
  prefer_xml(documents, log);
  prefer_xml_of_books(documents, log);
  drop_own_files(documents, log);
}

}  // namespace crnn::data
