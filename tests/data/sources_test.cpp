#include <filesystem>

#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>
#include <rapidcheck.h>

#include "data/image/codecs/header.h"
#include "data/image/opencv.h"
#include "data/page/cut_line.h"
#include "data/system/folders.h"
#include "data/text/bidi.h"
#include "data/text/look_alikes.h"
#include "tests/support/expect.h"

namespace crnn::data {
namespace {

TEST(ImageHeader, GivesTheSizeThatTheEncoderWasGiven) {
  EXPECT_TRUE(rc::check([] {
    const cv::Size size(*rc::gen::inRange(32, 300), *rc::gen::inRange(32, 70));
    const std::string extension = *rc::gen::element<std::string>(".png", ".jpg", ".tif", ".bmp",
                                                                 ".webp", ".ppm", ".jp2", ".gif");
    RC_PRE(extension != ".gif" || cv::haveImageWriter(extension));  // From OpenCV 4.11 on.
    std::vector<uchar> encoded;
    cv::imencode(extension, cv::Mat(size, CV_8UC3, cv::Scalar(9, 99, 199)), encoded);
    const auto header = read_image_header(std::string(encoded.begin(), encoded.end()));
    RC_ASSERT(header && header->complete);
    RC_ASSERT(cv::Size(header->width, header->height) == size);
  }));
}

TEST(JoinPath, AgreesWithTheStandardLibrary) {
  EXPECT_TRUE(rc::check([] {
    const auto parts = rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab./")));
    const std::filesystem::path folder = *parts;
    const std::string name = *parts + "x.png";
    RC_ASSERT(join_path(folder, name) == (folder / name).lexically_normal().string());
  }));
}

TEST(CutLine, TurnsAnUprightLineAndNotOneDrawnFromTheRight) {
  cv::Mat page(60, 80, CV_8U);
  cv::RNG(1).fill(page, cv::RNG::UNIFORM, 0, 256);
  const cv::Mat inside = page(cv::Rect(10, 5, 21, 41));
  const auto cut = [&](const LineShape& shape) {
    return as_mat(cut_line(to_image(page), shape).pixels).clone();
  };
  const std::vector<Point> outline = {{10, 5}, {30, 5}, {30, 45}, {10, 45}};
  EXPECT_EQ(cv::norm(cut({outline, {}}), inside), 0);
  EXPECT_EQ(cv::norm(cut({outline, {{30, 40}, {10, 40}}}), inside), 0);
  cv::Mat turned;
  cv::rotate(inside, turned, cv::ROTATE_90_CLOCKWISE);
  EXPECT_EQ(cv::norm(cut({outline, {{28, 45}, {28, 5}}}), turned), 0);
}

TEST(StrayLetters, AreThoseThatCouldBeRetypedInTheWordsScript) {
  const StrayLetterFinder finder;
  const auto homoglyphs = [&](TextView word) {
    Text found;
    for (const auto& stray : finder.find(word)) found += stray.homoglyph;
    return found;
  };
  EXPECT_EQ(homoglyphs(U"\u043Ao\u0442"), U"\u043E");
  EXPECT_EQ(homoglyphs(U"c\u0430t"), U"a");
  EXPECT_EQ(homoglyphs(U"\u0436apa"), U"\u0430\u0440\u0430");
  EXPECT_EQ(homoglyphs(U"ABC-\u043A\u043E\u0442"), U"");
}

TEST(Bidi, ArabicWordsNumbersAndBracketsComeBackInReadingOrder) {
  EXPECT_EQ(to_display_order(U"(\u0661) abc", Direction::rtl), U"abc (\u0661)");
  EXPECT_TRUE(rc::check([] {
    const auto word =
        rc::gen::element<Text>(U"باب", U"(نور)", U"١٢", U"[٣٤]", U"56", U"(78)", U"قَلَم،");
    Text line = U"في";
    for (const Text& next : *rc::gen::container<std::vector<Text>>(word)) line += U' ' + next;
    RC_ASSERT(to_utf8(to_reading_order(to_display_order(line, Direction::rtl), Direction::rtl)) ==
              to_utf8(line));
  }));
}

}  // namespace
}  // namespace crnn::data
