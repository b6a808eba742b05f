#include "data/augment/ruling.h"

#include <algorithm>

namespace crnn::data {

cv::Range body_rows(const cv::Mat& ink) {
  cv::Mat1f rows;
  cv::reduce(ink, rows, 1, cv::REDUCE_SUM, CV_32F);
  const cv::Rect body = cv::boundingRect(cv::Mat(rows >= 0.4 * brightest(rows)));
  return {body.y, body.br().y};
}

cv::Mat underlined(const cv::Mat& ink, const Wear& wear) {
  if (wear.is_intricate) {
    cv::Mat line;
    cv::copyMakeBorder(ink, line, 0, cvCeil(0.08 * wear.em), 0, 0, cv::BORDER_CONSTANT, 0);
    line.row(line.rows - 1).setTo(255);
    return line;
  }
  const int thickness = cvCeil(wear.pixels(0.02, 0.06));
  const int y =
      std::min(body_rows(ink).end + cvRound(wear.pixels(0.04, 0.2)), ink.rows - thickness);
  cv::Mat line = ink.clone();
  const cv::Mat rule = line.rowRange(std::max(y, 0), std::min(y + thickness, ink.rows));
  const double tone = wear.random.uniform(130, 255);
  const bool is_dotted = wear.random.chance(0.3);
  const int dot = is_dotted ? cvCeil(wear.pixels(0.05, 0.12)) : ink.cols;
  const int pitch = dot + cvCeil(wear.pixels(0.08, 0.25));
  for (int x = 0; x < ink.cols; x += pitch) {
    cv::Mat piece = rule.colRange(x, std::min(x + dot, ink.cols));
    piece += tone;
  }
  return line;
}

cv::Mat struck_out(const cv::Mat& ink, const Wear& wear) {
  const cv::Range body = body_rows(ink);
  const double middle = body.start + body.size() * wear.random.uniform(0.35, 0.65);
  const double rise = wear.random.chance(0.7) ? 0 : wear.random.within(0.25 * body.size());
  const double length = ink.cols * (wear.random.chance(0.7) ? 1 : wear.random.uniform(0.3, 0.8));
  const double left = wear.random.uniform(0, ink.cols - length);
  cv::Mat line = ink.clone();
  cv::line(line, cv::Point2d(left, middle - rise), cv::Point2d(left + length, middle + rise), 255,
           std::max(1, cvRound(wear.pixels(0.02, 0.06))), cv::LINE_AA);
  return line;
}

void add_box(cv::Mat& line, const Wear& wear) {
  const int room = cvCeil(wear.pixels(0.1, 0.25));
  cv::copyMakeBorder(line, line, room, room, room, room, cv::BORDER_CONSTANT, 0);
  const int thickness = std::min(room / 2 + 1, cvCeil(wear.pixels(0.02, 0.06)));
  const double tone = wear.random.uniform(130, 255);
  const auto edge = [&](int size, bool far) {
    const auto inset = static_cast<int>(wear.random.below(room / 2 + 1));
    return far ? cv::Range(size - inset - thickness, size - inset)
               : cv::Range(inset, inset + thickness);
  };
  for (const bool far : {false, true}) {
    if (wear.random.chance(0.6)) line.rowRange(edge(line.rows, far)).setTo(tone);
    if (wear.random.chance(0.5)) line.colRange(edge(line.cols - 1, far)).setTo(tone);
  }
}

void add_squares(cv::Mat& line, const Wear& wear) {
  const double pitch = wear.pixels(0.45, 1.3);
  const int thickness = cvCeil(wear.pixels(0.01, 0.045));
  const double tone = brightest(line) * wear.random.uniform(0.15, 0.65);
  cv::Mat squares = cv::Mat::zeros(line.size(), CV_8U);
  const auto rules = [&](int size) {
    std::vector<cv::Range> ranges;
    const double first = wear.random.uniform(0, pitch);
    for (int i = 0, at = cvRound(first); at + thickness < size; at = cvRound(first + ++i * pitch))
      ranges.emplace_back(at, at + thickness);
    return ranges;
  };
  for (const cv::Range& rule : rules(line.rows)) squares.rowRange(rule).setTo(tone);
  for (const cv::Range& rule : rules(line.cols)) squares.colRange(rule).setTo(tone);
  cv::max(line, squares, line);
}

}  // namespace crnn::data
