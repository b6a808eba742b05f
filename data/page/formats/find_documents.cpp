#include "data/page/formats/find_documents.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "data/image/codecs/header.h"
#include "data/page/formats/page_order.h"
#include "data/page/formats/passed_over.h"
#include "data/page/formats/repeated_pages.h"
#include "data/system/folders.h"
#include "data/system/input_error.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

std::vector<Document> documents_in(const std::string& root, const DocumentOptions& options,
                                   const std::function<bool(const std::string&)>& is_output) {
  const bool pages = options.images_are_pages;
  std::vector<Document> documents;
  std::vector<std::string> others;
  std::size_t outputs = 0;
  std::vector<FolderIndex> folders = index_folders(root);
  std::ranges::stable_sort(folders, in_natural_order, &FolderIndex::path);
  for (auto& [folder, names] : folders) {
    std::ranges::stable_sort(names, in_natural_order);
    for (const std::string& name : names) {
      const std::string path = folder / name;
      if (is_output && is_output(path)) {
        ++outputs;
        continue;
      }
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
  if (pages) keep_each_page_once(documents, options.log);
  if (documents.empty() && outputs > 0) {
    throw InputError(root + ": its pages are where this command's output goes",
                     "give -o another folder");
  }
  if (documents.empty())
    throw InputError(root + ": there are no " + (pages ? "pages" : "images") + " in this folder");
  return documents;
}

/// Lists several folders as if they were in one, since they may share pages, as alto/ and jpg/ do.
std::vector<Document> documents_in_all(std::span<const std::string> folders,
                                       const DocumentOptions& options,
                                       const std::function<bool(const std::string&)>& is_output) {
  std::vector<Document> documents;
  for (const std::string& folder : folders)
    std::ranges::move(documents_in(folder, options, is_output), std::back_inserter(documents));
  if (!options.images_are_pages) return documents;
  if (folders.size() > 1) drop_shared_pages(documents, options.log);
  put_in_book_order(documents);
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
  const auto is_folder = [&](const std::string& path) { return fs::is_directory(path, error); };
  for (auto next = arguments.begin(); next != arguments.end();) {
    const auto file = std::find_if_not(next, arguments.end(), is_folder);
    std::ranges::move(documents_in_all({next, file}, options, is_output),
                      std::back_inserter(documents));
    if (file == arguments.end()) break;
    documents.push_back(open_document(*file, options));
    next = file + 1;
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
