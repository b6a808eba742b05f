#include <filesystem>

#include <gtest/gtest.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <unistd.h>

#include "data/page/formats/open_document.h"
#include "data/page/line_band.h"
#include "data/page/opencv_points.h"
#include "data/system/random.h"

namespace crnn::data {
namespace {

namespace fs = std::filesystem;

cv::Mat noise(int seed) {
  cv::Mat pixels(30, 40, CV_8U);
  cv::RNG(seed).fill(pixels, cv::RNG::UNIFORM, 0, 256);
  return pixels;
}

TEST(Page, KnowsItsSourceNumberResolutionAndPixels) {
  const fs::path folder = fs::temp_directory_path() / ("crnn-page-" + std::to_string(getpid()));
  fs::create_directories(folder);
  cv::imwrite(folder / "book.tif", std::vector{noise(1), noise(2)},
              {cv::IMWRITE_TIFF_RESUNIT, 2, cv::IMWRITE_TIFF_XDPI, 204, cv::IMWRITE_TIFF_YDPI, 98});
  cv::imwrite(folder / "second.png", noise(2));
  const auto load = [&](const char* name, std::size_t index, int channels) {
    return load_page(open_document(folder / name, {}), index, channels).page;
  };

  const Page second = load("book.tif", 1, 1);
  EXPECT_EQ(second.place(), (folder / "book.tif").string() + ": page 2");
  EXPECT_EQ(second.size, (Size{40, 30}));
  EXPECT_EQ(second.resolution, (Resolution{204, 98}));
  EXPECT_EQ(load("second.png", 0, 1).resolution, Resolution());
  EXPECT_EQ(second.fingerprint, load("second.png", 0, 1).fingerprint);
  EXPECT_EQ(second.fingerprint, load("second.png", 0, 3).fingerprint);
  EXPECT_NE(second.fingerprint, load("book.tif", 0, 1).fingerprint);
  fs::remove_all(folder);
}

TEST(LineBand, TurnedOverCoversTheSameStripTheOtherWay) {
  Random random{2};
  for (int i = 0; i < 200; ++i) {
    const LineBand band{{{random.within(90), random.within(90)}, {100, random.within(90)}},
                        random.uniform(5, 30),
                        random.uniform(1, 20)};
    const LineBand turned = band.turned_over();
    ASSERT_NEAR(turned.direction().dot(band.direction()), -1, 1e-9);
    ASSERT_GT(turned.descent, 0);
    const std::vector<Point> corners = shape_of(band).outline;
    const std::vector<Point> turned_corners = shape_of(turned).outline;
    for (std::size_t k = 0; k < 4; ++k)
      ASSERT_LT((turned_corners[k] - corners[(k + 2) % 4]).length(), 1e-9);
  }
}

TEST(Geometry, AgreesWithOpenCv) {
  Random random{1};
  const auto some_points = [&] {
    std::vector<Point> points(random.below(5));
    for (Point& point : points) point = {random.within(50), random.within(50)};
    return points;
  };
  const auto rect = [](const Box& box) { return cv::Rect(box.x, box.y, box.width, box.height); };
  for (int i = 0; i < 1000; ++i) {
    const std::vector<Point> points = some_points();
    const Box a = bounding_box(points);
    const Box b = bounding_box(some_points());
    ASSERT_EQ(rect(a), cv::boundingRect(to_opencv<cv::Point2f>(points)));
    ASSERT_EQ(rect(union_of(a, b)), rect(a) | rect(b));
    ASSERT_EQ(rect(intersection_of(a, b)), rect(a) & rect(b));
  }
}

}  // namespace

}  // namespace crnn::data
