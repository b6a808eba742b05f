#include "data/page/formats/find_documents.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "data/image/codecs/header.h"
#include "data/page/formats/open_document.h"
#include "data/system/folders.h"
#include "data/system/input_error.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

std::vector<Document> documents_in(const std::string& root, bool pages, const Log& log) {
  std::vector<Document> documents;
  std::set<fs::path> described;
  std::error_code error;
  for (const auto& [folder, names] : index_folders(root)) {
    for (const std::string& name : names) {
      const std::string path = folder / name;
      const bool may_hold_pages = pages && has_extension(name, {".pdf", ".xml"});
      if (!is_image_name(name) && !(may_hold_pages && holds_pages(path))) continue;
      const Document& document = documents.emplace_back(open_document(path, pages, log));
      if (document.is_xml()) described.insert(fs::weakly_canonical(document.scan, error));
    }
  }
  std::erase_if(documents, [&](const Document& document) {
    return !document.is_xml() && described.contains(fs::weakly_canonical(document.path, error));
  });
  if (documents.empty()) {
    throw InputError(root + ": there are no " + (pages ? "pages" : "images") + " in this folder");
  }
  return documents;
}

}  // namespace

std::vector<Document> list_documents(const std::vector<std::string>& arguments, bool pages,
                                     const Log& log) {
  std::error_code error;
  const auto exists = [&](const std::string& path) { return fs::exists(path, error); };
  if (!arguments.empty() && std::ranges::none_of(arguments, exists)) {
    throw InputError(arguments.front() + ": no such file or folder");
  }
  std::vector<Document> documents;
  for (const std::string& argument : arguments) {
    if (fs::is_directory(argument, error)) {
      std::ranges::move(documents_in(argument, pages, log), std::back_inserter(documents));
    } else {
      documents.push_back(open_document(argument, pages, log));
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
