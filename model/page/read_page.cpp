#include "model/page/read_page.h"

#include <fmt/format.h>

#include "data/system/input_error.h"
#include "data/text/bidi.h"
#include "model/page/words.h"
#include "model/read/align_text.h"

namespace crnn::model {
namespace {

/// Empty if the line is to be read.
Text typed_text(const data::Page::Line& line, TextOrigin origin) {
  using Review = data::Page::Review;
  if (origin == TextOrigin::read) return {};
  const bool is_corrected =
      line.is_typed || line.review == Review::accepted || line.review == Review::overruled;
  if (!is_corrected && origin != TextOrigin::given) return {};
  return Text(data::trim(
      data::try_from_utf8(line.review == Review::accepted ? line.label : line.text).value_or(U"")));
}

void read_lines(CutPage& cut, const Reader& reader, TextOrigin origin, const Decoding* decoding) {
  data::Page& page = cut.page;
  std::vector<Text> typed;
  for (std::size_t i = 0; i < page.lines.size(); ++i) {
    data::Page::Line& line = page.lines[i];
    const Text text = typed_text(line, origin);
    line.text = data::to_utf8(text);
    line.is_typed = !text.empty();
    if (!cut.cut_lines[i].pixels.samples.empty()) {
      typed.push_back(text);
    } else if (line.is_typed) {
      // It has no place on the page, but its text must not be lost.
      line.confidence = 1;
      line.is_read = true;
      for (const TextView word : data::split_words(text))
        line.words.push_back({Text(word), {}, page.box_of(line), 1});
    }
  }
  const std::vector<Reading> readings = decoding != nullptr
                                            ? reader.read(cut.inputs, *decoding, typed)
                                            : reader.read(cut.inputs, typed);
  auto next = readings.begin();
  for (std::size_t i = 0; i < page.lines.size(); ++i) {
    data::Page::Line& line = page.lines[i];
    if (cut.cut_lines[i].pixels.samples.empty()) continue;
    const Reading& reading = *next++;
    line.is_read = true;
    line.text = data::to_utf8(data::trim(reading.text));
    line.confidence = reading.confidence;
    line.calibrated_confidence = reading.calibrated_confidence;
    const data::Direction usual = reader.spec().text.direction;
    line.words =
        place_words(reading, cut.cut_lines[i], page.size,
                    data::runs_right_to_left(
                        reading.text, line.is_typed ? direction_of(reading.text, usual) : usual));
  }
}

ReadPage with_crops(CutPage cut) {
  ReadPage read{{std::move(cut.pixels), std::move(cut.page)}, {}, std::move(cut.given_lines)};
  for (data::CutLine& line : cut.cut_lines) read.crops.push_back(std::move(line.pixels));
  return read;
}

}  // namespace

CutPage cut_page(data::ScannedPage scanned, const LineFinder* finder, const ModelSpec& spec,
                 const Log& log) {
  const bool find = finder != nullptr;
  CutPage cut{std::move(scanned), {}, {}, {}};
  data::Page& page = cut.page;
  page.lines_were_found = find;
  page.right_to_left = spec.text.direction == data::Direction::rtl;
  std::optional<data::Image> stretched;
  try {
    stretched = data::with_square_pixels(cut.pixels, page.resolution);
    if (find) page.lines = finder->find(stretched ? *stretched : cut.pixels, spec.text.direction);
  } catch (const InputError& error) {
    throw InputError(page.place() + ": " + error.what());
  }
  const data::Image& square = stretched ? *stretched : cut.pixels;
  for (data::Page::Line& line : page.lines) {
    if (find) {
      line.shape = data::rescaled(std::move(line.shape), square.size(), page.size);
      line.id = fmt::format("p{}_l{}", page.number, cut.cut_lines.size() + 1);
    }
    const data::Image& crop =
        cut.cut_lines.emplace_back(data::cut_line(square, page.size, line.shape)).pixels;
    if (!crop.samples.empty()) {
      cut.inputs.push_back(data::scale_image(crop, spec.preprocessing, page.place()));
    } else if (!find) {
      log.warn("{}: line {} has no outline on the page, so it is not read", page.place(), line.id);
    }
  }
  return cut;
}

ReadPage read_page(CutPage cut, const Reader& reader, TextOrigin origin, const Decoding* decoding) {
  read_lines(cut, reader, origin, decoding);
  return with_crops(std::move(cut));
}

ReadPage unread(CutPage cut) {
  for (data::Page::Line& line : cut.page.lines) line.text.clear();
  return with_crops(std::move(cut));
}

}  // namespace crnn::model
