#include "data/sources/page_labels.h"

#include <algorithm>
#include <limits>

#include "data/system/file.h"
#include "data/text/text_file.h"

namespace crnn::data {

namespace fs = std::filesystem;
namespace {

using State = Decision::State;

Page::Review review_of(const Decision& decision) {
  if (decision.state == State::label_edited) return Page::Review::overruled;
  if (!decision.holds()) return Page::Review::none;
  return decision.accepts() ? Page::Review::accepted : Page::Review::rejected;
}

}  // namespace

PageLabels::PageLabels(std::span<const std::string> inputs, std::span<const Document> documents,
                       const ListingOptions& options)
    : corrections_(find_page_corrections(options.corrections, inputs), options.log,
                   /*for_pages=*/true),
      text_index_(options.text_index),
      log_(options.log) {
  for (const Document& document : documents) {
    if (document.has_ground_truth)
      folders_with_ground_truth_.insert(fs::path(document.path).parent_path());
  }
}

int PageLabels::highest_index(const Document& document) const {
  const bool has_truth = folders_with_ground_truth_.contains(fs::path(document.path).parent_path());
  return text_index_.value_or(has_truth ? 0 : std::numeric_limits<int>::max());
}

void PageLabels::apply(const Document& document, Page& page, std::span<const CutLine> crops) const {
  if (document.kind == Document::Kind::line) {
    const auto text = corrected_text(
        document.path, corrections_, [&] { return LineIdentity{page.fingerprint}; }, log_);
    if (!text) return;
    page.lines.front().label = to_utf8(*text);
    page.lines.front().review = Page::Review::accepted;
    return;
  }
  const std::string stem = fs::path(page.source).stem().string() +
                           (page.pages_in_source > 1 ? fmt::format("_{:04}", page.number) : "");
  std::vector<Text> labels;
  labels.reserve(page.lines.size());
  Corrections::PageLines lines{page.scan, page.fingerprint,        {}, page.lines_were_found,
                               stem,      page.pages_in_source > 1};
  for (Page::Line& line : page.lines) {
    const bool is_label = !page.lines_were_found && line.text_index <= highest_index(document);
    const Text& label =
        labels.emplace_back(is_label ? try_from_utf8(line.text).value_or(U"") : U"");
    line.label = to_utf8(trim(label));
    const std::size_t i = lines.lines.size();
    lines.lines.push_back({line.id, label, page.box_of(line),
                           i < crops.size() ? &crops[i].pixels : nullptr, line.is_typed});
  }
  if (corrections_.empty()) return;

  const std::vector<Decision> decisions = corrections_.decide(lines, log_);
  for (std::size_t i = 0; i < decisions.size(); ++i) {
    page.lines[i].review = review_of(decisions[i]);
    if (decisions[i].accepts()) page.lines[i].label = to_utf8(decisions[i].correction->text);
  }
  const auto count = [&](State state) -> std::size_t {
    return std::ranges::count(decisions, state, &Decision::state);
  };
  if (count(State::holds) > 0)
    log_.info("{}: applied {} correction(s)", page.place(), count(State::holds));
  if (count(State::label_edited) > 0) {
    log_.warn("{}: {} line(s) were edited after their review, so their corrections are not applied",
              page.place(), count(State::label_edited));
  }
  if (const std::size_t stale =
          count(State::image_changed) +
          corrections_.count_of_other_pixels(page.source, stem, page.fingerprint);
      stale > 0) {
    log_.warn("{}: {} correction(s) were made on another image of this name, and are not applied",
              page.place(), stale);
  }
}

std::uint64_t PageLabels::fingerprint_for(const Page& page) const {
  return corrections_.empty() ? 0 : corrections_.fingerprint_for(page.scan, page.fingerprint);
}

std::optional<Text> corrected_text(const std::string& image, const Corrections& corrections,
                                   const std::function<LineIdentity()>& identify, const Log& log) {
  const auto [correction, state] = corrections.decide(image, U"", identify);
  if (state == State::image_changed)
    log.warn("{} was changed after its review, so its correction is not applied", image);
  if (state == State::none || state == State::image_changed) return std::nullopt;
  const std::string file = fs::path(image).replace_extension(".gt.txt");
  if (const std::optional<std::string> bytes = read_regular_file(file)) {
    const Text label = from_utf8(decode_text(*bytes, "auto", file));
    if (!trim(label).empty() && !correction->holds_for(label)) return Text(trim(label));
  }
  return correction->action == Correction::Action::accept ? std::optional(correction->text)
                                                          : std::nullopt;
}

}  // namespace crnn::data
