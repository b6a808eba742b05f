#include "data/page/formats/page_order.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "data/system/folders.h"

namespace crnn::data {
namespace fs = std::filesystem;

bool in_natural_order(const fs::path& a, const fs::path& b) {
  return std::ranges::lexicographical_compare(a, b, [](const fs::path& x, const fs::path& y) {
    return strverscmp(x.c_str(), y.c_str()) < 0;
  });
}

void put_in_book_order(std::vector<Document>& documents) {
  // Each folder leads, through others of its book, to the one that stands for the book.
  std::map<fs::path, fs::path> joined;
  const auto book_of = [&](const fs::path& file) {
    fs::path folder = real_folder(file.parent_path());
    while (joined.contains(folder)) folder = joined.at(folder);
    return folder;
  };
  for (const Document& document : documents) {
    if (!document.is_xml() || fs::path(document.path).stem() != fs::path(document.scan).stem())
      continue;
    const fs::path own = book_of(document.path);
    if (const fs::path scans = book_of(document.scan); own != scans) joined[own] = scans;
  }
  std::map<fs::path, std::size_t> numbers;
  std::vector<std::vector<Document>> books;
  for (Document& document : documents) {
    const auto [entry, is_new] = numbers.try_emplace(book_of(document.path), books.size());
    if (is_new) books.emplace_back();
    books[entry->second].push_back(std::move(document));
  }
  documents.clear();
  for (std::vector<Document>& book : books) {
    std::ranges::stable_sort(book, in_natural_order, [](const Document& document) {
      return fs::path(document.path).filename();
    });
    std::ranges::move(book, std::back_inserter(documents));
  }
}

}  // namespace crnn::data
