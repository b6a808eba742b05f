#include "data/augment/damage.h"

#include <algorithm>
#include <numbers>

#include "data/augment/lettering.h"
#include "data/augment/photograph.h"
#include "data/augment/printers.h"
#include "data/augment/ruling.h"
#include "data/image/codecs/encode.h"
#include "data/image/opencv.h"

namespace crnn::data {
namespace {

constexpr double kClearEdge = 0.07;  // In ems.

/// Crops the blank rows above and below the ink, as a text detector's tight box does. Short or low
/// text keeps them, since only its size in the crop tells `o` from `O`.
cv::Mat without_leading(const cv::Mat& ink, int em) {
  const cv::Rect inked = cv::boundingRect(ink);
  const bool keeps_its_sense =
      inked.height > 0.6 * em || (inked.width > 2 * em && inked.height > 0.35 * em);
  return keeps_its_sense ? ink.rowRange(inked.y, inked.br().y) : ink;
}

cv::Mat add_margins(const cv::Mat& ink, const Wear& wear) {
  const double most = wear.hits(0.06) ? 0.5 : kMaxMargin;
  const auto margin = [&] { return 1 + cvRound(wear.pixels(0, most)); };
  const int top = margin();
  const int bottom = margin();
  const int left = margin();
  // Padding repeats the last column, so any ink in that column would be stretched into a dash.
  const int right = std::max(margin(), cvCeil(kClearEdge * wear.em));
  cv::Mat line;
  cv::copyMakeBorder(wear.hits(0.15) ? without_leading(ink, wear.em) : ink, line, top, bottom, left,
                     right, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  return line;
}

/// Cuts off the tips of the ascenders and descenders, as a box that is drawn too tightly does.
cv::Mat clipped(const cv::Mat& ink, const Wear& wear) {
  const cv::Range body = body_rows(ink);
  const cv::Rect inked = cv::boundingRect(ink);
  const int top = inked.y + cvRound(wear.random.uniform(0, 0.3) * (body.start - inked.y));
  const int end = inked.br().y - cvRound(wear.random.uniform(0, 0.6) * (inked.br().y - body.end));
  const int side = cvCeil(kClearEdge * wear.em);
  cv::Mat line;
  cv::copyMakeBorder(ink.rowRange(top, end), line, 0, 0, side, side,
                     cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  return line;
}

/// Skew, the wave of a page that does not lie flat, and small distortions of the letters.
cv::Mat bend(const cv::Mat& line, const Wear& wear) {
  const double skew =
      wear.random.within(std::min(0.12 * wear.em, 0.03 * line.cols) * wear.severity);
  const double wave = wear.pixels(0, 0.04 * wear.severity);
  const double period = wear.pixels(6, 20);
  const double phase = wear.random.uniform(0, 2 * std::numbers::pi);
  const double jitter = wear.pixels(0, 0.015 * wear.severity);
  const int room = cvCeil(std::abs(skew) + wave);
  const cv::Size size(line.cols, line.rows + 2 * room);
  cv::Mat_<float> from_x = wear.noise(size, 0.4 * wear.em, jitter);
  cv::Mat_<float> from_y = wear.noise(size, 0.4 * wear.em, jitter);
  for (int x = 0; x < size.width; ++x) {
    const double lift = skew * (2.0 * x / size.width - 1) +
                        wave * std::sin(phase + 2 * std::numbers::pi * x / period) - room;
    for (int y = 0; y < size.height; ++y) {
      from_x(y, x) += static_cast<float>(x);
      from_y(y, x) += static_cast<float>(y + lift);
    }
  }
  cv::Mat bent;
  cv::remap(line, bent, from_x, from_y, cv::INTER_LINEAR);
  return bent;
}

/// Adds the descenders of the line above, or the ascenders of the line below. This line's own ink,
/// mirrored, stands in for them.
void add_neighbour(cv::Mat& line, const cv::Mat& ink, bool above, const Wear& wear) {
  const int rows = std::clamp(cvRound(wear.pixels(0.05, 0.2)), 1, std::min(ink.rows, line.rows));
  const int added = rows * 2 / 3;
  cv::copyMakeBorder(line, line, above ? added : 0, above ? 0 : added, 0, 0, cv::BORDER_CONSTANT,
                     0);
  cv::Mat bits;
  cv::flip(ink(cv::Rect(0, above ? ink.rows - rows : 0, ink.cols, rows)), bits, 1);
  cv::Mat edge = line(cv::Rect({0, above ? 0 : line.rows - rows}, bits.size()));
  edge += bits;
}

/// Adds specks of dirt. They are smaller than a full stop, so that they cannot be taken for one.
void add_specks(cv::Mat& line, const Wear& wear) {
  for (auto left = 1 + wear.random.below(1 + line.cols / wear.em); left > 0; --left) {
    const int x = static_cast<int>(wear.random.below(line.cols - cvFloor(kClearEdge * wear.em)));
    const int y = static_cast<int>(wear.random.below(line.rows));
    cv::circle(line, {x, y}, cvRound(wear.pixels(0, 0.02)), 255, cv::FILLED);
  }
}

/// Simulates cropping the line from a page: adds margins, and sometimes rules, a bend, parts of the
/// neighbouring lines and specks.
cv::Mat crop(const cv::Mat& ink, const Wear& wear) {
  // Under a lone character, an underline would look like a diacritic.
  const bool is_long = ink.cols > 2 * wear.em;
  cv::Mat line = is_long && wear.hits(0.04) ? underlined(ink, wear) : ink;
  if (ink.cols > 4 * wear.em && !wear.is_intricate && wear.hits(0.02))
    line = struck_out(line, wear);
  const bool is_clipped = ink.cols > 4 * wear.em && !wear.is_intricate && wear.hits(0.02);
  line = is_clipped ? clipped(line, wear) : add_margins(line, wear);
  if (wear.hits(0.04)) add_box(line, wear);
  if (wear.hits(0.3)) line = bend(line, wear);
  for (const bool above : {true, false}) {
    if (is_long && wear.hits(0.15)) add_neighbour(line, ink, above, wear);
  }
  if (wear.hits(0.1)) add_specks(line, wear);
  return line;
}

/// Thickens or thins the strokes and roughens their edges, as too much or too little ink does. The
/// threshold is relative to the darkest ink, so that a hairline font survives.
void spread(cv::Mat& line, const Wear& wear) {
  cv::Mat soft;
  line.convertTo(soft, CV_32F);
  cv::GaussianBlur(soft, soft, {}, wear.pixels(0.012, 0.025 * wear.severity));
  const double darkest = brightest(soft);
  const double roughness = wear.random.uniform(0, 0.2 * wear.severity);
  soft = soft.mul(1 + wear.noise(soft.size(), std::max(1.0, 0.05 * wear.em), roughness));
  const double threshold = wear.random.uniform(0.2, 0.5) * darkest;
  const double gain = 127 / threshold * wear.random.uniform(1, 2);
  soft.convertTo(line, CV_8U, gain, 127 - gain * threshold);
}

void print(cv::Mat& line, const Wear& wear) {
  for (const auto printer : {print_in_dots, print_on_thermal_paper, send_by_fax, photocopy}) {
    if (wear.hits(0.03)) return printer(line, wear);
  }
  if (wear.hits(0.5)) spread(line, wear);
}

/// Uneven paper, grain, print that shows through from the back, and ink of uneven density.
cv::Mat put_on_paper(const cv::Mat& line, const Wear& wear) {
  const auto up_to = [&](double most) { return wear.random.uniform(0, most * wear.severity); };
  cv::Mat coverage;
  line.convertTo(coverage, CV_32F, 1.0 / 255);
  const double white = 255 - std::min(up_to(60), 90.0);
  const double black = std::min(up_to(60), 90.0);
  cv::Mat paper(line.size(), CV_32F, white);
  if (wear.hits(0.25)) paper += wear.noise(line.size(), 2.0 * wear.em, up_to(14));
  if (wear.hits(0.15)) paper += wear.noise(line.size(), 0.1 * wear.em, up_to(8));
  if (wear.hits(0.1)) {
    cv::Mat back;
    cv::flip(coverage, back, -1);
    cv::GaussianBlur(back, back, {}, 0.04 * wear.em);
    paper -= back * (10 + up_to(25));
  }
  if (wear.hits(0.15)) coverage = coverage.mul(0.85 + wear.noise(line.size(), 0.5 * wear.em, 0.1));
  return paper - coverage.mul(paper - black);
}

void lower_resolution(cv::Mat& page, const Wear& wear) {
  const double scale = wear.random.uniform(0.4, 0.7) / std::max(1.0, wear.severity);
  const cv::Size size = page.size();
  cv::resize(page, page, {cvCeil(size.width * scale), cvCeil(size.height * scale)}, 0, 0,
             cv::INTER_AREA);
  cv::resize(page, page, size);
}

void add_grain(cv::Mat& page, double deviation, const Wear& wear) {
  page +=
      wear.noise({page.cols * page.channels(), page.rows}, 1, deviation).reshape(page.channels());
}

cv::Mat compress(const cv::Mat& page, double least_quality, const Wear& wear) {
  const int quality = cvRound(wear.random.uniform(least_quality, 90));
  return as_mat(with_jpeg_artefacts(to_image(page), quality)).clone();
}

/// Simulates a scanner's or camera's blur, low resolution, noise and JPEG compression. `page` has
/// float pixels, and the result has bytes.
cv::Mat capture(cv::Mat page, const Wear& wear) {
  if (wear.hits(0.4)) cv::GaussianBlur(page, page, {}, wear.pixels(0.008, 0.025 * wear.severity));
  if (wear.hits(0.1)) lower_resolution(page, wear);
  if (wear.hits(0.3)) add_grain(page, wear.random.uniform(2, 12 * wear.severity), wear);
  page.convertTo(page, CV_8U);
  return wear.hits(0.2) ? compress(page, 20 / std::max(1.0, wear.strength), wear) : page;
}

cv::Mat scan(const cv::Mat& line, const Wear& wear) {
  if (wear.strength == 0) return 255 - line;
  // A bilevel scan has no paper, blur or noise left in it.
  if (wear.hits(0.15)) return line < 0.35 * brightest(line);
  return capture(put_on_paper(line, wear), wear);
}

}  // namespace

cv::Mat print_and_scan(const cv::Mat& ink, int em, double strength, bool is_intricate,
                       Random& random) {
  const Wear wear{em, strength, random, is_intricate};
  // On a lone character or an intricate script, these would pass for strokes and dots.
  const auto happens = [&](double probability) {
    return ink.cols > 2 * em && !is_intricate && wear.hits(probability);
  };
  if (happens(0.007)) return scan(crop(outlined(ink, wear), wear), wear);
  if (happens(0.007))
    return capture(put_on_paper(crop(with_drop_shadow(ink, wear), wear), wear), wear);
  cv::Mat line = crop(ink, wear);
  if (happens(0.01)) {
    dither(line, wear);
    return 255 - line;
  }
  if (wear.hits(0.03)) return capture(photograph(line, wear), wear);
  print(line, wear);
  if (happens(0.015)) add_squares(line, wear);
  return wear.hits(0.02) ? capture(paint(line, wear), wear) : scan(line, wear);
}

cv::Mat scan_handwriting(const cv::Mat& ink, int em, double strength, Random& random) {
  const Wear wear{em, strength, random};
  const bool is_long = ink.cols > 2 * em;
  cv::Mat line = crop(is_long && wear.hits(0.15) ? underlined(ink, wear) : ink, wear);
  if (is_long && wear.hits(0.12)) add_squares(line, wear);
  return scan(line, wear);
}

cv::Mat show_on_screen(const cv::Mat& ink, int em, double strength, Random& random) {
  const Wear wear{em, strength, random};
  const cv::Mat line = add_margins(ink, wear);
  cv::Mat screen = 255 - line;
  if (random.chance(0.5)) paint(line, wear).convertTo(screen, CV_8U);
  return wear.hits(0.15) ? compress(screen, 70, wear) : screen;
}

cv::Mat scan_bare_paper(int em, Random& random) {
  const Wear wear{em, 2, random};
  cv::Mat line = cv::Mat::zeros(cvCeil(wear.pixels(1, 1.6)), cvCeil(wear.pixels(1, 8)), CV_8U);
  if (random.chance(0.15)) add_box(line, wear);
  if (random.chance(0.2)) add_specks(line, wear);
  cv::Mat page = put_on_paper(line, wear);
  add_grain(page, random.uniform(1, 18), wear);
  return capture(page, wear);
}

}  // namespace crnn::data
