#include "model/evaluate/score_pages.h"

#include "data/page/formats/find_documents.h"
#include "data/page/formats/open_document.h"
#include "data/page/transcription.h"
#include "data/system/input_error.h"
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

std::vector<data::Box> boxes_of(const std::vector<data::Page::Line>& lines,
                                const data::Page& page) {
  std::vector<data::Box> boxes;
  for (const data::Page::Line& line : lines) {
    if (const data::Box box = page.box_of(line); !box.empty()) boxes.push_back(box);
  }
  return boxes;
}

Text comparable_text(const std::string& text, const data::TextSettings& settings) {
  return data::single_spaced(data::canonical_label(data::from_utf8(text), settings));
}

/// A line that was rejected in a review is still on the page and gets read, so it keeps its label.
std::string labels_of(const ReadPage& read, const Log& log) {
  std::string text;
  std::size_t blank = 0;
  for (const data::Page::Line& line : read.given_lines) {
    text += line.label + '\n';
    blank += line.label.empty() ? 1 : 0;
  }
  if (const std::size_t lines = read.given_lines.size(); 10 * blank > lines && blank < lines) {
    log.warn(
        "{}: {} of its {} lines have no text, so what is read there counts as errors\n  without "
        "--pages, only the lines that have text are scored",
        read.page.source, blank, lines);
  }
  return text;
}

Text comparable_truth(const data::Document& document, const std::string& text,
                      const data::TextSettings& settings) {
  Text truth = comparable_text(text, settings);
  if (truth.size() <= data::kMaxPageCharacters) return truth;
  throw InputError(
      fmt::format("{}: its text has over {} characters", document.path, data::kMaxPageCharacters),
      "split it into pages");
}

}  // namespace

PageScores score_pages(const std::string& data, const data::ListingOptions& options,
                       const PageOptions& reading, const Reader& reader, Ranks& ranks) {
  const data::TextSettings& settings = reader.spec().text;
  const Log& log = reading.log;
  const std::vector<data::Document> documents =
      data::list_documents({data}, {.encoding = options.encoding, .log = log});
  const data::PageLabels labels({&data, 1}, documents, options);

  PageScores result;
  const auto leave_out = [&](const data::Document& document) {
    log.warn("{} has no transcription, and is left out", document.path);
  };
  // The truth of an XML file is known only with its pixels, which its corrections are tied to.
  std::vector<std::pair<const data::Document*, Text>> shard;
  std::vector<PageOfDocument> own_pages;
  std::size_t scored = 0;
  for (const data::Document& document : documents) {
    Text truth;
    try {
      if (!document.error.empty()) throw InputError(document.error);
      if (const auto file = document.is_xml() ? std::nullopt : data::find_transcription(document)) {
        truth = comparable_truth(document, data::read_text_file(*file, options.encoding), settings);
      }
    } catch (const InputError& error) {
      log.error("{}", error.what());
      ++result.unreadable;
      continue;
    }
    if (truth.empty() && !document.is_xml()) {
      leave_out(document);
      ++result.without_text;
    } else if (std::cmp_equal(scored++ % ranks.size(), ranks.rank())) {
      shard.emplace_back(&document, std::move(truth));
      std::ranges::copy(pages_of(document), std::back_inserter(own_pages));
    }
  }

  PageStream pages(own_pages, labels, reader, reading);
  std::vector<Pair> pairs;
  LineCounts own_lines;
  for (auto& entry : shard) {
    const data::Document& document = *entry.first;
    Text& truth = entry.second;
    std::string text;
    const bool is_whole = pages.read_document(document, [&](const ReadPage& read) {
      text += text_of(read.page);
      if (read.page.lines_were_found && !read.given_lines.empty())
        own_lines.add(boxes_of(read.given_lines, read.page), boxes_of(read.page.lines, read.page));
      if (document.is_xml()) truth = comparable_truth(document, labels_of(read, log), settings);
    });
    if (is_whole && truth.empty()) leave_out(document);
    pairs.push_back(is_whole ? Pair{truth, comparable_text(text, settings)} : Pair());
  }
  for (const std::vector<Pair>& of_rank : gather(ranks, pairs)) {
    for (const Pair& pair : of_rank) {
      if (pair.empty() || pair[0].empty()) {
        ++(pair.empty() ? result.unreadable : result.without_text);
      } else {
        result.scores.add(pair[0], pair[1]);
      }
    }
  }
  for (const auto& [truths, found, matched] :
       gather(ranks, std::array{own_lines.truths, own_lines.found, own_lines.matched}))
    result.lines.add({truths, found, matched});
  if (result.scores.samples() == 0 && result.lines.truths == 0) {
    throw InputError(data + ": no page can be scored",
                     "give each an ALTO or PAGE file, or its text as NAME.gt.txt or NAME.txt");
  }
  return result;
}

}  // namespace crnn::model
