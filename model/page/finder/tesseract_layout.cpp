// Tesseract's page analysis, which needs no language data.

#include <memory>
#include <mutex>

#include <tesseract/baseapi.h>

#include "model/page/finder/layout_analysis.h"

namespace crnn::model {
namespace {

std::vector<LayoutLine> analyse(const cv::Mat& ink) {
  // Tesseract skips its own thresholding for a packed 1-bit image, in which 1 is paper.
  const int row_bytes = (ink.cols + 7) / 8;
  std::vector<unsigned char> bits(std::size_t{1} * row_bytes * ink.rows, 0xFF);
  for (int y = 0; y < ink.rows; ++y) {
    const unsigned char* row = ink.ptr(y);
    for (int x = 0; x < ink.cols; ++x) bits[y * row_bytes + x / 8] ^= row[x] & (0x80 >> x % 8);
  }

  tesseract::TessBaseAPI api;
  static std::once_flag silenced;
  std::call_once(silenced, [&] { api.SetVariable("debug_file", "/dev/null"); });
  api.InitForAnalysePage();
  api.SetPageSegMode(tesseract::PSM_AUTO_ONLY);
  api.SetVariable("textord_tabfind_find_tables", "0");
  api.SetVariable("textord_tabfind_vertical_text", "0");
  api.SetImage(bits.data(), ink.cols, ink.rows, 0, row_bytes);
  // At this resolution in dpi, ordinary lower-case letters are about kLetterSize high.
  api.SetSourceResolution(250);

  std::vector<LayoutLine> lines;
  const std::unique_ptr<tesseract::PageIterator> at(api.AnalyseLayout());
  constexpr auto kLine = tesseract::RIL_TEXTLINE;
  for (bool more = at != nullptr; more; more = at->Next(kLine)) {
    cv::Point first;
    cv::Point last;
    cv::Point start;
    cv::Point end;
    if (tesseract::PTIsTextType(at->BlockType()) &&
        at->BoundingBox(kLine, &first.x, &first.y, &last.x, &last.y) &&
        at->Baseline(kLine, &start.x, &start.y, &end.x, &end.y)) {
      lines.push_back({{first, last}, start, end});
    }
  }
  return lines;
}

}  // namespace

extern "C" const LayoutAnalysis crnn_layout_analysis = analyse;

}  // namespace crnn::model
