#include "app/pages/cut_pages.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "data/image/codecs/encode.h"
#include "data/page/formats/find_documents.h"
#include "data/page/formats/open_document.h"
#include "data/page/line_identity.h"
#include "data/page/transcription.h"
#include "data/sources/segmentation_json.h"
#include "data/system/file.h"
#include "data/system/folders.h"
#include "data/system/hex.h"
#include "data/system/input_error.h"
#include "data/system/pending_output.h"
#include "data/text/strings.h"
#include "data/text/text_file.h"
#include "model/page/page_stream.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

/// Lists the fingerprint of each file that was cut, with that of each of its pages.
constexpr const char* kPagesName = ".pages";

class LineFolder {
 public:
  /// The folder must be new, so that stale labels are not paired with the new images and
  /// corrected labels are not overwritten.
  explicit LineFolder(fs::path path) : path_(std::move(path)), folder_(path_) {}

  void add(const std::string& name, const std::string& png, TextView label) {
    folder_.write(name + ".png", png);
    ++lines_;
    if (data::trim(label).empty()) return;
    folder_.write(name + ".gt.txt", data::to_utf8(label) + '\n');
    ++labelled_;
  }

  /// A line whose label is uncertain goes into a hidden folder, which training skips.
  void add_unsure(const std::string& name, const std::string& png, const std::string& reading,
                  const data::Passage& passage) {
    folder_.write(fs::path(".unsure") / (name + ".png"), png);
    unsure_ += fmt::format("{}\t{}\t{}\t{}\n", data::tsv_cell(name + ".png"), passage.doubt,
                           data::tsv_cell(reading), data::tsv_cell(data::to_utf8(passage.text)));
    ++unsure_lines_;
  }

  /// Notes a page that was cut, even if it has no lines.
  void add_page(std::uint64_t file, std::uint64_t page) {
    pages_ += fmt::format("{} {}\n", data::to_hex(file), data::to_hex(page));
  }

  void finish(const Log& log) {
    if (!pages_.empty()) folder_.write(kPagesName, pages_);
    const fs::path list = ".unsure/unsure.tsv";
    if (!unsure_.empty()) folder_.write(list, "file\tdoubt\treading\tpassage\n" + unsure_);
    folder_.commit();
    log.info("wrote {} lines to {}, {} with labels", lines_, path_.string(), labelled_);
    if (unsure_.empty()) return;
    log.warn("{} more have no sure label; {} lists them, with the reasons", unsure_lines_,
             (path_ / list).string());
  }

 private:
  fs::path path_;
  data::PendingFolder folder_;
  std::size_t lines_ = 0;
  std::size_t labelled_ = 0;
  std::size_t unsure_lines_ = 0;
  std::string unsure_;
  std::string pages_;
};

/// One text for each page. Throws InputError.
std::vector<Text> transcriptions_of(const data::Document& document, const std::string& file,
                                    const std::string& encoding) {
  const std::string whole = data::read_text_file(file, encoding);
  std::vector<Text> texts;
  for (const std::string_view page : data::split(whole, '\f')) {
    texts.push_back(data::normalize(data::from_utf8(page), data::Normalization::nfc));
  }
  if (texts.size() > 1 && data::trim(texts.back()).empty() && texts.size() > document.pages)
    texts.pop_back();
  const std::size_t parts = texts.size();
  if (parts != document.pages) {
    texts = {data::normalize(data::from_utf8(whole), data::Normalization::nfc)};
  }
  if (std::ranges::max(texts, {}, &Text::size).size() <= data::kMaxPageCharacters) return texts;
  throw InputError(
      fmt::format("{}: a page's text would have over {} characters", file,
                  data::kMaxPageCharacters),
      parts == 1 || parts == document.pages
          ? "put a form feed between its pages"
          : fmt::format("the text has {} pages and {} has {}; make its form feeds match", parts,
                        document.path, document.pages));
}

void write_lines(const model::ReadPage& read, const data::Document& document,
                 const std::string& stem, const std::vector<data::Passage>& passages,
                 LineFolder& folder) {
  const std::vector<data::Page::Line>& lines = read.page.lines;
  const std::size_t count = std::ranges::count_if(
      read.crops, [](const data::Image& crop) { return !crop.samples.empty(); });
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (read.crops[i].samples.empty()) continue;
    const std::string page = document.pages > 1 ? fmt::format("_{:04}", read.page.number) : "";
    const std::string name = fmt::format("{}{}_{:03}", stem, page, i + 1);
    const std::string png = data::encode_png(
        read.crops[i],
        data::origin_comment({0, read.page.fingerprint, read.page.box_of(lines[i])}) +
            data::shape_comment(
                {{lines[i].id, lines[i].shape, lines[i].block}, read.page.size, count}));
    if (passages[i].doubt == nullptr) {
      folder.add(name, png, passages[i].text);
    } else {
      folder.add_unsure(name, png, lines[i].text, passages[i]);
    }
  }
}

/// Whether an XML file has labels of its own, besides any that a review gave it.
bool has_own_labels(const data::Page& page) {
  return std::ranges::any_of(page.lines, [](const data::Page::Line& line) {
    return !line.label.empty() && line.review != data::Page::Review::accepted;
  });
}

void take_labels(const data::Page& page, std::vector<data::Passage>& passages) {
  passages.resize(page.lines.size());
  for (std::size_t i = 0; i < passages.size(); ++i) {
    const data::Page::Line& line = page.lines[i];
    if (line.review == data::Page::Review::rejected) {
      passages[i] = {{}, "it was rejected in a review"};
    } else if (!line.label.empty()) {
      passages[i] = {data::from_utf8(line.label)};
    }
  }
}

std::vector<data::Passage> aligned_passages(const model::ReadPage& read,
                                            const Text& transcription) {
  std::vector<Text> readings;
  readings.reserve(read.page.lines.size());
  for (const data::Page::Line& line : read.page.lines) {
    readings.push_back(data::normalize(data::from_utf8(line.text), data::Normalization::nfc));
  }
  return data::align_transcription(readings, transcription);
}

std::uint64_t fingerprint_of_files(const data::Document& document) {
  return data::fingerprint_of_file(document.path) +
         (document.is_xml() ? data::fingerprint_of_file(document.scan) : 0);
}

/// What a folder of cut lines, with the folders inside it, has already.
struct CutBefore {
  std::map<std::uint64_t, std::vector<std::uint64_t>> pages_by_file;
  std::set<std::uint64_t> pages;
  std::set<std::string> stems;  ///< Of lines that do not say which page they are from.
};

CutBefore cut_before(const fs::path& out) {
  CutBefore before;
  for (const auto& [folder, names] : data::index_folders(out)) {
    std::ifstream list(folder / kPagesName);
    for (std::uint64_t file = 0, page = 0; list >> std::hex >> file >> page;) {
      before.pages_by_file[file].push_back(page);
      before.pages.insert(page);
    }
    if (list.is_open()) continue;
    for (const std::string& name : names) {
      // STEM_LINE.png, or STEM_PAGE_LINE.png.
      const std::string stem = name.substr(0, name.rfind('_'));
      before.stems.insert({stem, stem.substr(0, stem.rfind('_'))});
    }
  }
  return before;
}

/// Passes over the pages that are in `known`.
std::size_t cut_documents(const std::vector<data::Document>& documents,
                          const std::vector<std::string>& stems,
                          const std::set<std::uint64_t>& known, const CutJob& job,
                          const model::Reader& reader) {
  const Log& log = job.options.log;
  const data::PageLabels labels(job.inputs, documents, job.options);
  std::vector<model::PageOfDocument> all;
  for (const data::Document& document : documents)
    std::ranges::copy(model::pages_of(document), std::back_inserter(all));
  LineFolder folder(job.out);
  // Readings serve only to match the lines to a transcription.
  const auto has_transcription = [](const data::Document& document) {
    return data::find_transcription(document).has_value();
  };
  model::PageStream pages(all, labels, reader,
                          {model::LineOrigin::given, model::TextOrigin::read, job.threads, log,
                           job.progress, job.finder, has_transcription});

  std::size_t failures = 0;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    const std::optional<std::string> file = data::find_transcription(documents[i]);
    const std::uint64_t content = fingerprint_of_files(documents[i]);
    std::vector<Text> texts;
    const bool is_whole = pages.read_document(documents[i], [&](const model::ReadPage& read) {
      std::vector<data::Passage> passages;
      if (file && !has_own_labels(read.page)) {
        if (texts.empty()) texts = transcriptions_of(documents[i], *file, job.options.encoding);
        passages = aligned_passages(read, texts[(read.page.number - 1) % texts.size()]);
      }
      take_labels(read.page, passages);
      for (data::Passage& passage : passages) {
        if (!job.hides_unsure_lines && passage.doubt != nullptr) passage = {};
      }
      if (!known.contains(read.page.fingerprint))
        write_lines(read, documents[i], stems[i], passages, folder);
      folder.add_page(content, read.page.fingerprint);
    });
    failures += is_whole ? 0 : 1;
  }
  folder.finish(log);
  if (failures > 0) log.error("{} input(s) could not be read", failures);
  return failures;
}

std::vector<data::Document> documents_of(const CutJob& job) {
  return data::list_documents(job.inputs,
                              {.encoding = job.options.encoding, .log = job.options.log});
}

}  // namespace

std::size_t cut_pages(const CutJob& job, const model::Reader& reader) {
  const std::vector<data::Document> documents = documents_of(job);
  return cut_documents(documents, data::distinct_stems(documents, job.options.log), {}, job,
                       reader);
}

std::vector<KnownPage> cut_new_pages(const CutJob& job, const model::Reader& reader) {
  const std::vector<data::Document> documents = documents_of(job);
  const std::vector<std::string> stems = data::distinct_stems(documents, job.options.log);
  const std::vector<std::uint64_t> contents =
      data::parallel_map(documents.size(), job.threads,
                         [&](std::size_t i) { return fingerprint_of_files(documents[i]); });
  const bool exists = fs::exists(job.out);
  CutBefore before = exists ? cut_before(job.out) : CutBefore();
  std::vector<data::Document> due;
  std::vector<std::string> due_stems;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    if (before.pages_by_file.contains(contents[i]) || before.stems.contains(stems[i])) continue;
    due.push_back(documents[i]);
    due_stems.push_back(stems[i]);
  }
  if (!due.empty()) {
    CutJob more = job;
    more.hides_unsure_lines = false;
    for (int number = 2; fs::exists(more.out); ++number)
      more.out = job.out / fmt::format("part-{}", number);
    cut_documents(due, due_stems, before.pages, more, reader);
    if (fs::is_empty(more.out)) fs::remove(more.out);
    if (fs::exists(job.out)) before = cut_before(job.out);
  }
  std::vector<KnownPage> pages;
  std::set<std::uint64_t> taken;  // Two files may hold one scan.
  for (std::size_t i = 0; i < documents.size(); ++i) {
    for (std::size_t index = 0; const std::uint64_t page : before.pages_by_file[contents[i]]) {
      if (taken.insert(page).second) pages.push_back({documents[i], index, page});
      ++index;
    }
  }
  return pages;
}

}  // namespace crnn::app
