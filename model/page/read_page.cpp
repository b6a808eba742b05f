#include "model/page/read_page.h"

#include <fmt/format.h>
#include <unicode/uchar.h>

#include "data/system/input_error.h"
#include "data/text/bidi.h"
#include "model/page/finder/find_lines.h"
#include "model/page/words.h"

namespace crnn::model {
namespace {

/// Whether a detected line really is text. It may be a blot, part of a picture or the edge of the
/// next page, and those are read as no letters or digits, or with low confidence.
bool shows_text(const Reading& reading, const data::Page::Line& line) {
  double sure = 0;
  double all = 0;
  for (const auto& [character, confidence, x] : reading.characters) {
    if (u_isalnum(static_cast<UChar32>(character)) == 0) continue;
    sure += confidence;
    ++all;
  }
  return all > 0 && sure / all >= (line.is_recovered || all < 3 ? 0.65 : 0.4);
}

void read_lines(CutPage& cut, const Reader& reader) {
  data::Page& page = cut.page;
  const std::vector<Reading> readings = reader.read(cut.inputs);
  auto next = readings.begin();
  for (std::size_t i = 0; i < page.lines.size(); ++i) {
    data::Page::Line& line = page.lines[i];
    line.text.clear();
    if (cut.cut_lines[i].pixels.samples.empty()) continue;
    const Reading& reading = *next++;
    if (page.lines_were_found && !shows_text(reading, line)) continue;
    line.is_read = true;
    line.text = data::to_utf8(data::trim(reading.text));
    line.confidence = reading.confidence;
    line.calibrated_confidence = reading.calibrated_confidence;
    line.words = place_words(reading, cut.cut_lines[i], page.size,
                             data::runs_right_to_left(reading.text, reader.spec().text.direction));
  }
}

}  // namespace

CutPage cut_page(data::ScannedPage scanned, bool find, const ModelSpec& spec, const Log& log) {
  CutPage cut{std::move(scanned), {}, {}};
  data::Page& page = cut.page;
  page.lines_were_found = find;
  page.right_to_left = spec.text.direction == data::Direction::rtl;
  try {
    if (find) page.lines = find_lines(cut.pixels, spec.text.direction);
  } catch (const InputError& error) {
    throw InputError(page.place() + ": " + error.what());
  }
  for (const data::Page::Line& line : page.lines) {
    const data::Image& crop =
        cut.cut_lines.emplace_back(data::cut_line(cut.pixels, line.shape)).pixels;
    if (!crop.samples.empty()) {
      cut.inputs.push_back(data::scale_image(crop, spec.preprocessing, page.place()));
    } else if (!find) {
      log.warn("{}: line {} has no outline on the page, so it is not read", page.place(),
               line.id.empty() ? std::to_string(cut.cut_lines.size()) : line.id);
    }
  }
  return cut;
}

ReadPage read_page(CutPage cut, const Reader& reader) {
  read_lines(cut, reader);
  std::vector<data::Page::Line> lines = std::exchange(cut.page.lines, {});
  ReadPage read{{std::move(cut.pixels), std::move(cut.page)}, {}, {}};
  data::Page& page = read.page;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (page.lines_were_found && lines[i].text.empty()) {
      read.not_text.push_back(std::move(lines[i].shape));
      continue;
    }
    data::Page::Line& line = page.lines.emplace_back(std::move(lines[i]));
    if (line.id.empty()) line.id = fmt::format("p{}_l{}", page.number, page.lines.size());
    read.crops.push_back(std::move(cut.cut_lines[i].pixels));
  }
  return read;
}

}  // namespace crnn::model
