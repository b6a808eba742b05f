#include "model/evaluate/score_pages.h"

#include "data/page/formats/find_documents.h"
#include "data/page/formats/open_document.h"
#include "data/page/transcription.h"
#include "data/sources/page_corrections.h"
#include "data/system/input_error.h"
#include "data/text/strings.h"
#include "data/text/text_file.h"
#include "model/distributed/gather.h"

namespace crnn::model {
namespace {

/// A file's ground truth and its prediction. Empty if the file could not be read.
using Pair = std::vector<Text>;

std::string text_of(const data::Page& page) {
  std::string text;
  for (const data::Page::Line& line : page.lines) text += line.text + '\n';
  return text;
}

Text comparable_text(const std::string& text, const data::TextSettings& settings) {
  return data::single_spaced(data::canonical_label(data::from_utf8(text), settings));
}

std::string truth_of(const data::Document& document, const std::string& encoding,
                     const data::Corrections& corrections, const Log& log) {
  if (document.is_xml()) {
    data::Page page = data::read_xml_page(document);
    const auto found = data::corrections_on(page, document, corrections, log);
    std::size_t blank = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
      // A line that was rejected in a review is still on the page and gets read, so it keeps its
      // original text.
      if (found[i] != nullptr && !found[i]->text.empty())
        page.lines[i].text = data::to_utf8(found[i]->text);
      blank += data::strip(page.lines[i].text).empty() ? 1 : 0;
    }
    if (10 * blank > found.size() && blank < found.size()) {
      log.warn(
          "{}: {} of its {} lines have no text, so what is read there counts as errors\n  without "
          "--pages, only the lines that have text are scored",
          document.path, blank, found.size());
    }
    return text_of(page);
  }
  const std::optional<std::string> file = data::find_transcription(document);
  return file ? data::read_text_file(*file, encoding) : "";
}

}  // namespace

PageScores score_pages(const std::string& data, const data::ListingOptions& options,
                       const PageOptions& reading, const Reader& reader, Ranks& ranks) {
  const data::TextSettings& settings = reader.spec().text;
  const Log& log = reading.log;
  std::vector<data::Document> documents = data::list_documents({data}, /*pages=*/true, log);
  const data::Corrections corrections = data::corrections_of(data, options.corrections, log);
  PageScores result;
  std::vector<const data::Document*> shard;
  std::vector<Text> truths;
  std::size_t scored = 0;
  for (const data::Document& document : documents) {
    Text truth;
    try {
      if (!document.error.empty()) throw InputError(document.error);
      truth = comparable_text(truth_of(document, options.encoding, corrections, log), settings);
      if (truth.size() > data::kMaxPageCharacters) {
        throw InputError(fmt::format("{}: its text has over {} characters", document.path,
                                     data::kMaxPageCharacters),
                         "split it into pages");
      }
    } catch (const InputError& error) {
      log.error("{}", error.what());
      ++result.unreadable;
      continue;
    }
    if (truth.empty()) {
      log.warn("{} has no transcription, and is left out", document.path);
      ++result.without_text;
    } else if (std::cmp_equal(scored++ % ranks.size(), ranks.rank())) {
      shard.push_back(&document);
      truths.push_back(std::move(truth));
    }
  }

  PageStream pages(shard, reader, reading);
  std::vector<Pair> pairs;
  for (const Text& truth : truths) {
    std::string text;
    const std::string error =
        pages.read_next([&](const ReadPage& read) { text += text_of(read.page); });
    pairs.push_back(error.empty() ? Pair{truth, comparable_text(text, settings)} : Pair());
  }
  for (const std::vector<Pair>& of_rank : gather(ranks, pairs)) {
    for (const Pair& pair : of_rank) {
      pair.empty() ? void(++result.unreadable) : result.scores.add(pair[0], pair[1]);
    }
  }
  if (result.scores.samples() == 0) {
    throw InputError(data + ": no page can be scored",
                     "give each an ALTO or PAGE file, or its text as NAME.gt.txt or NAME.txt");
  }
  return result;
}

}  // namespace crnn::model
