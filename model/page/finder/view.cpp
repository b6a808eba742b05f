#include "model/page/finder/view.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "data/image/resize.h"
#include "model/families/finder_network.h"

namespace crnn::model {
namespace {

using data::Image;
using data::Point;

Image halved(const Image& image) {
  Image half({image.width / 2, image.height / 2});
  for (int y = 0; y < half.height; ++y) {
    const std::uint8_t* upper = image.row(2 * y);
    const std::uint8_t* lower = image.row(2 * y + 1);
    std::uint8_t* row = half.row(y);
    for (std::ptrdiff_t x = 0, width = half.width; x < width; ++x)
      row[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) / 4;
  }
  return half;
}

Image cropped(const Image& image, const data::Box& box) {
  Image part({box.width, box.height});
  for (int y = 0; y < box.height; ++y)
    std::copy_n(image.row(box.y + y) + box.x, box.width, part.row(y));
  return part;
}

/// Turns an image clockwise by some quarters.
Image turned_back(Image image, int turns) {
  if (turns >= 2) std::ranges::reverse(image.samples);
  if (turns % 2 == 0) return image;
  image = data::transposed(image);
  for (int y = 0; y < image.height; ++y) std::reverse(image.row(y), image.row(y) + image.width);
  return image;
}

/// Fills the batch up to the network's stride with the image's median tone, which is its paper's.
data::ImageBatch padded(const Image& image) {
  std::array<std::size_t, 256> counts{};
  for (std::size_t i = 0; i < image.samples.size(); i += 7) ++counts[image.samples[i]];
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  const auto paper = static_cast<std::uint8_t>(std::ranges::upper_bound(counts, counts.back() / 2) -
                                               counts.begin());
  const auto rounded = [](int length) {
    return (length + kFinderStride - 1) / kFinderStride * kFinderStride;
  };
  Image whole({rounded(image.width), rounded(image.height)}, 1, paper);
  for (int y = 0; y < image.height; ++y) std::copy_n(image.row(y), image.width, whole.row(y));
  return {whole.height, whole.width, 1, std::move(whole.samples), {whole.width}};
}

}  // namespace

const Image& PagePyramid::level(int number) {
  while (std::ssize(halves_) < number)
    halves_.push_back(halved(halves_.empty() ? page_ : halves_.back()));
  return number == 0 ? page_ : halves_[number - 1];
}

ViewMap PagePyramid::look(const View& view, const Backend& network) {
  int number = 0;
  while (view.scale * (2 << number) <= 1 &&
         std::min(view.region.width, view.region.height) >> number >= 4)
    ++number;
  const Image& source = level(number);
  const data::Box box =
      data::intersection_of({view.region.x >> number, view.region.y >> number,
                             view.region.width >> number, view.region.height >> number},
                            {0, 0, source.width, source.height});
  const double step = 1 << number;
  const auto scaled = [&](int length) {
    return std::max(1, static_cast<int>(std::lround(length * step * view.scale)));
  };
  const data::Size size{scaled(box.width), scaled(box.height)};
  const Image part = cropped(source, box);
  Image image = turned_back(
      size.width < box.width ? data::resize_area(part, size) : data::resize_bilinear(part, size),
      view.turns);
  for (int y = 0; view.is_mirrored && y < image.height; ++y)
    std::reverse(image.row(y), image.row(y) + image.width);

  const Point pixel{step * box.width / size.width, step * box.height / size.height};
  const Point forwards = std::array<Point, 4>{{{1, 0}, {0, -1}, {-1, 0}, {0, 1}}}[view.turns];
  const Point along = forwards * (view.is_mirrored ? -1 : 1);
  const Point down = forwards.downwards();
  const Point origin{step * (along.x + down.x > 0 ? box.x : box.right()),
                     step * (along.y + down.y > 0 ? box.y : box.bottom())};
  return {image.size(),
          {{along.x * pixel.x, down.x * pixel.x, origin.x, along.y * pixel.y, down.y * pixel.y,
            origin.y}},
          std::move(network.run(padded(image)).front())};
}

}  // namespace crnn::model
