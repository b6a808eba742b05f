#include "app/pages/cut_pages.h"

#include <algorithm>

#include "data/image/codecs/encode.h"
#include "data/page/formats/find_documents.h"
#include "data/page/formats/open_document.h"
#include "data/page/transcription.h"
#include "data/sources/page_corrections.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/output_file.h"
#include "data/text/strings.h"
#include "data/text/text_file.h"
#include "model/page/page_stream.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

class LineFolder {
 public:
  /// The folder must be empty, so that stale labels are not paired with the new images and
  /// corrected labels are not overwritten.
  explicit LineFolder(fs::path folder) : folder_(std::move(folder)) {
    data::require_empty_folder(folder_);
    data::create_folder(folder_);
  }

  void add(const std::string& name, const data::Image& crop, TextView label) {
    data::write_file_atomically(folder_ / (name + ".png"), data::encode_png(crop));
    ++lines_;
    if (data::trim(label).empty()) return;
    data::write_file_atomically(folder_ / (name + ".gt.txt"), data::to_utf8(label) + '\n');
    ++labelled_;
  }

  /// A line whose label is uncertain goes into a hidden folder, which training skips.
  void add_unsure(const std::string& name, const data::Image& crop, const std::string& reading,
                  const data::Passage& passage) {
    const fs::path file = fs::path(".unsure") / (name + ".png");
    data::create_folder(folder_ / file.parent_path());
    data::write_file_atomically(folder_ / file, data::encode_png(crop));
    unsure_ += fmt::format("{}\t{}\t{}\t{}\n", data::tsv_cell(name + ".png"), passage.doubt,
                           data::tsv_cell(reading), data::tsv_cell(data::to_utf8(passage.text)));
    ++unsure_lines_;
  }

  void finish(const Log& log) const {
    log.info("wrote {} lines to {}, {} with labels", lines_, folder_.string(), labelled_);
    if (unsure_.empty()) return;
    const fs::path list = folder_ / ".unsure/unsure.tsv";
    data::write_file_atomically(list, "file\tdoubt\treading\tpassage\n" + unsure_);
    log.warn("{} more could not be matched surely to the text; {} lists them", unsure_lines_,
             list.string());
  }

 private:
  fs::path folder_;
  std::size_t lines_ = 0;
  std::size_t labelled_ = 0;
  std::size_t unsure_lines_ = 0;
  std::string unsure_;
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
  if (texts.size() != document.pages) {
    texts = {data::normalize(data::from_utf8(whole), data::Normalization::nfc)};
  }
  if (std::ranges::max(texts, {}, &Text::size).size() <= data::kMaxPageCharacters) return texts;
  throw InputError(fmt::format("{}: a page's text would have over {} characters", file,
                               data::kMaxPageCharacters),
                   "put a form feed between its pages");
}

void write_lines(const model::ReadPage& read, const data::Document& document,
                 const std::string& stem, const std::vector<data::Passage>& passages,
                 LineFolder& folder) {
  const std::vector<data::Page::Line>& lines = read.page.lines;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (read.crops[i].samples.empty()) continue;
    const std::string page = document.pages > 1 ? fmt::format("_{:04}", read.page.number) : "";
    const std::string name = fmt::format("{}{}_{:03}", stem, page, i + 1);
    if (passages[i].doubt == nullptr) {
      folder.add(name, read.crops[i], passages[i].text);
    } else {
      folder.add_unsure(name, read.crops[i], lines[i].text, passages[i]);
    }
  }
}

/// The texts of an XML file's lines. Empty if it has none.
std::vector<data::Passage> given_passages(const data::Page& page) {
  std::vector<data::Passage> passages;
  passages.reserve(page.lines.size());
  for (const data::Page::Line& line : page.lines) {
    passages.push_back({Text(data::trim(data::from_utf8(line.text)))});
  }
  const auto has_text = [](const data::Passage& passage) { return !passage.text.empty(); };
  return std::ranges::any_of(passages, has_text) ? passages : std::vector<data::Passage>();
}

void correct(std::vector<data::Passage>& passages, std::span<const data::Correction* const> found) {
  for (std::size_t i = 0; i < std::min(passages.size(), found.size()); ++i) {
    if (found[i] == nullptr) continue;
    const bool rejected = found[i]->action == data::Correction::Action::reject;
    passages[i] = {found[i]->text, rejected ? "it was rejected in a review" : nullptr};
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

}  // namespace

std::size_t cut_pages(const std::vector<std::string>& inputs, const fs::path& out,
                      const data::ListingOptions& options, const model::Reader& reader, int threads,
                      const data::OnProgress& progress) {
  const Log& log = options.log;
  std::vector<data::Document> documents = data::list_documents(inputs, /*pages=*/true, log);
  const std::vector<std::string> stems = data::distinct_stems(documents, log);
  std::vector<const data::Document*> all;
  all.reserve(documents.size());
  for (const data::Document& document : documents) all.push_back(&document);
  model::PageStream pages(all, reader, {model::LineOrigin::given, threads, log, progress});
  LineFolder folder(out);
  std::size_t failures = 0;
  std::optional<data::Corrections> corrections;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    const fs::path path = documents[i].path;
    if (i == 0 || path.parent_path() != fs::path(documents[i - 1].path).parent_path()) {
      corrections = data::corrections_of(path, options.corrections, log);
    }
    const std::optional<std::string> file = data::find_transcription(documents[i]);
    std::vector<Text> texts;
    const std::string error = pages.read_next([&](const model::ReadPage& read) {
      const data::Page given =
          documents[i].is_xml() ? data::read_xml_page(documents[i]) : data::Page();
      std::vector<data::Passage> passages = given_passages(given);
      if (passages.empty() && file) {
        if (texts.empty()) texts = transcriptions_of(documents[i], *file, options.encoding);
        passages = aligned_passages(read, texts[(read.page.number - 1) % texts.size()]);
      }
      passages.resize(read.page.lines.size());
      correct(passages, data::corrections_on(given, documents[i], *corrections, log));
      write_lines(read, documents[i], stems[i], passages, folder);
    });
    failures += error.empty() ? 0 : 1;
  }
  folder.finish(log);
  if (failures > 0) log.error("{} input(s) could not be read", failures);
  return failures;
}

void warn_of_uncut_pages(const std::vector<std::string>& inputs, const fs::path& out,
                         const Log& log) {
  const std::vector<data::Document> documents = data::list_documents(inputs, /*pages=*/true, log);
  const std::vector<std::string> stems = data::distinct_stems(documents, log);
  const std::vector<std::string> names = data::index_folders(out).front().names;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    const auto line = std::ranges::lower_bound(names, stems[i] + '_');
    if (line != names.end() && line->starts_with(stems[i] + '_')) continue;
    log.warn("{} has no lines in {}\n  crnn lines can cut it into a new folder inside that",
             documents[i].path, out.string());
  }
}

}  // namespace crnn::app
