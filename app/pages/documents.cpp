#include "app/pages/documents.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/pages/modules.h"
#include "data/base/folders.h"
#include "data/base/input_error.h"
#include "data/image/header.h"
#include "data/text/strings.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

std::vector<data::Document> documents_in(const std::string& root, bool pages) {
  std::vector<data::Document> documents;
  std::set<fs::path> described;
  std::error_code error;
  for (const auto& [folder, names] : data::index_folders(root)) {
    for (const std::string& name : names) {
      const std::string path = folder / name;
      const bool may_hold_pages = pages && data::has_extension(name, {".pdf", ".xml"});
      if (!data::is_image_name(name) && !(may_hold_pages && data::holds_pages(path))) continue;
      const data::Document& document =
          documents.emplace_back(data::open_document(path, pages, pdf_resolutions));
      if (document.is_xml()) described.insert(fs::weakly_canonical(document.scan, error));
    }
  }
  std::erase_if(documents, [&](const data::Document& document) {
    return !document.is_xml() && described.contains(fs::weakly_canonical(document.path, error));
  });
  if (documents.empty()) {
    throw InputError(root + ": there are no " + (pages ? "pages" : "images") + " in this folder");
  }
  return documents;
}

}  // namespace

std::vector<data::Document> list_documents(const std::vector<std::string>& arguments, bool pages) {
  std::error_code error;
  const auto exists = [&](const std::string& path) { return fs::exists(path, error); };
  if (!arguments.empty() && std::ranges::none_of(arguments, exists)) {
    throw InputError(arguments.front() + ": no such file or folder");
  }
  std::vector<data::Document> documents;
  for (const std::string& argument : arguments) {
    if (fs::is_directory(argument, error)) {
      std::ranges::move(documents_in(argument, pages), std::back_inserter(documents));
    } else {
      documents.push_back(data::open_document(argument, pages, pdf_resolutions));
    }
  }
  return documents;
}

std::vector<std::string> distinct_stems(const std::vector<data::Document>& documents) {
  std::vector<std::string> stems;
  stems.reserve(documents.size());
  for (const data::Document& document : documents) stems.push_back(fs::path(document.path).stem());
  const std::set<std::string> natural(stems.begin(), stems.end());
  std::set<std::string> taken;
  for (std::size_t i = 0; i < stems.size(); ++i) {
    const std::string stem = stems[i];
    if (taken.insert(stem).second) continue;
    for (int number = 2; natural.contains(stems[i]) || !taken.insert(stems[i]).second; ++number) {
      stems[i] = fmt::format("{}-{}", stem, number);
    }
    spdlog::info("{} is named {}, since an earlier input has its name", documents[i].path,
                 stems[i]);
  }
  return stems;
}

std::optional<std::string> find_transcription(const data::Document& document) {
  for (const char* extension : {".gt.txt", ".txt"}) {
    std::string file = fs::path(document.path).replace_extension(extension);
    if (std::error_code error; fs::is_regular_file(file, error)) return file;
  }
  return std::nullopt;
}

std::vector<const data::Correction*> corrections_on(const data::Page& page,
                                                    const data::Document& document,
                                                    const data::Corrections& corrections) {
  std::vector<const data::Correction*> found(page.lines.size());
  std::size_t count = 0;
  for (std::size_t i = 0, number = 0; i < page.lines.size(); ++i) {
    const data::Page::Line& line = page.lines[i];
    const std::optional<Text> label = data::try_from_utf8(line.text);
    // Lines without an id are numbered as samples are, and these are none.
    if (!label || line.shape.outline.size() < 3) continue;
    ++number;
    const data::Correction* own = corrections.find(
        document.scan + "#" + (line.id.empty() ? std::to_string(number) : line.id), *label);
    if (own == nullptr || own->action == data::Correction::Action::clear) continue;
    // A review shows a line that has only OCR output as one without a label.
    if (!own->holds_for(*label) && !(line.text_index > 0 && own->was.empty())) continue;
    found[i] = own;
    ++count;
  }
  if (count > 0) spdlog::info("{}: applied {} correction(s)", document.path, count);
  return found;
}

}  // namespace crnn::app
