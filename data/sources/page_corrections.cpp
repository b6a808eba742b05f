#include "data/sources/page_corrections.h"

namespace crnn::data {

std::vector<const Correction*> corrections_on(const Page& page, const Document& document,
                                              const Corrections& corrections, const Log& log) {
  std::vector<const Correction*> found(page.lines.size());
  std::size_t count = 0;
  for (std::size_t i = 0, number = 0; i < page.lines.size(); ++i) {
    const Page::Line& line = page.lines[i];
    const std::optional<Text> label = try_from_utf8(line.text);
    // Lines without an ID are named by their number among the samples, so lines that cannot be
    // samples are not counted.
    if (!label || line.shape.outline.size() < 3) continue;
    ++number;
    const Correction* own = corrections.find(
        document.scan + "#" + (line.id.empty() ? std::to_string(number) : line.id), *label);
    if (own == nullptr || own->action == Correction::Action::clear) continue;
    // A review shows a line that has only OCR output as one without a label.
    if (!own->holds_for(*label) && !(line.text_index > 0 && own->was.empty())) continue;
    found[i] = own;
    ++count;
  }
  if (count > 0) log.info("{}: applied {} correction(s)", document.path, count);
  return found;
}

}  // namespace crnn::data
