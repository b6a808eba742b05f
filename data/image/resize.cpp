#include "data/image/resize.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace crnn::data {
namespace {

/// The scale factor, computed so that it has the same rounding error as OpenCV's.
double scale_of(int from, int to) {
  return 1 / (static_cast<double>(to) / from);
}

/// An output sample lies `part` of the way from input sample `first` to input sample `second`.
struct Between {
  int first;
  int second;
  float part;
};

enum class Axis : std::uint8_t { x, y };

/// Locates each output sample along one axis. `by_area` imitates INTER_AREA when it enlarges.
std::vector<Between> interpolate(int from, int to, Axis axis, bool by_area) {
  const double scale = scale_of(from, to);
  std::vector<Between> places(to);
  for (int i = 0; i < to; ++i) {
    auto part = static_cast<float>((i + 0.5) * scale - 0.5);
    const int first = static_cast<int>(std::floor(by_area ? i * scale : part));
    if (by_area) {
      part = std::max(0.0F, static_cast<float>(i + 1 - (first + 1) * (1.0 * to / from)));
    }
    part -= std::floor(part);
    if (axis == Axis::x && (first < 0 || first >= from - 1)) part = 0;
    places[i] = {std::clamp(first, 0, from - 1), std::clamp(first + 1, 0, from - 1), part};
  }
  return places;
}

/// Bytes are mixed in fixed point, with weights of 11 bits.
template <typename Sample>
auto weight_of(float fraction) {
  if constexpr (std::is_integral_v<Sample>) {
    return static_cast<int>(std::lrint(fraction * 2048));
  } else {
    return fraction;
  }
}

template <typename Sample>
Raster<Sample> bilinear(const Raster<Sample>& source, Size size, bool by_area) {
  if (size == source.size()) return source;
  using Sum = decltype(weight_of<Sample>(0));
  struct Taps {
    int first, second;
    Sum first_weight, second_weight;
  };
  Raster<Sample> result(size, source.channels);
  const std::size_t count = result.row_size();
  std::vector<Taps> taps;
  taps.reserve(count);
  for (const auto [first, second, part] : interpolate(source.width, size.width, Axis::x, by_area)) {
    for (int c = 0; c < source.channels; ++c) {
      taps.push_back({first * source.channels + c, second * source.channels + c,
                      weight_of<Sample>(1 - part), weight_of<Sample>(part)});
    }
  }
  // A cache of the latest even and the latest odd source row, already resized to the new width.
  std::vector<Sum> rows(2 * count);
  int held[] = {-1, -1};
  const auto widened = [&](int y) {
    Sum* const row = &rows[y % 2 * count];
    const Sample* from = source.row(y);
    for (std::size_t i = 0; i < count && held[y % 2] != y; ++i) {
      row[i] =
          from[taps[i].first] * taps[i].first_weight + from[taps[i].second] * taps[i].second_weight;
    }
    held[y % 2] = y;
    return row;
  };
  Sample* to = result.samples.data();
  for (const auto [first, second, part] :
       interpolate(source.height, size.height, Axis::y, by_area)) {
    const Sum* above = widened(first);
    const Sum* below = widened(second);
    const Sum a = weight_of<Sample>(1 - part);
    const Sum b = weight_of<Sample>(part);
    for (std::size_t i = 0; i < count; ++i) {
      if constexpr (std::is_integral_v<Sample>) {
        to[i] = ((a * (above[i] >> 4) >> 16) + (b * (below[i] >> 4) >> 16) + 2) >> 2;
      } else {
        to[i] = a * above[i] + b * below[i];
      }
    }
    to += count;
  }
  return result;
}

/// The weight of input sample `from` in output sample `to`.
struct AreaWeight {
  int from;
  int to;
  float weight;
};

/// The weights of area averaging along one axis, in the order of the output samples.
std::vector<AreaWeight> area_weights(int from, int to) {
  constexpr double kSliver = 1e-3;
  const double scale = scale_of(from, to);
  std::vector<AreaWeight> weights;
  for (int i = 0; i < to; ++i) {
    const double start = i * scale;
    const double end = start + scale;
    const auto add = [&](int sample, double length) {
      weights.push_back({sample, i, static_cast<float>(length / std::min(scale, from - start))});
    };
    const int last = std::min(static_cast<int>(std::floor(end)), from - 1);
    const int first = std::min(static_cast<int>(std::ceil(start)), last);
    if (first - start > kSliver) add(first - 1, first - start);
    for (int sample = first; sample < last; ++sample) add(sample, 1);
    if (end - last > kSliver) add(last, std::min({end - last, 1.0, from - start}));
  }
  return weights;
}

Image average_by_area(const Image& image, Size size) {
  const int channels = image.channels;
  // The image is transposed so that each column is contiguous, which lets the sums vectorise.
  const Image columns = transposed(image);
  const std::size_t count = columns.row_size();
  Plane narrowed({image.height, size.width}, channels);
  for (const auto [from, to, weight] : area_weights(image.width, size.width)) {
    const std::uint8_t* column = columns.row(from);
    float* sums = narrowed.row(to);
    for (std::size_t i = 0; i < count; ++i) sums[i] += static_cast<float>(column[i]) * weight;
  }
  const Plane rows = transposed(narrowed);
  Plane sums(size, channels);
  for (const auto [from, to, weight] : area_weights(image.height, size.height)) {
    std::transform(rows.row(from), rows.row(from + 1), sums.row(to), sums.row(to),
                   [weight](float value, float sum) { return sum + weight * value; });
  }
  Image result(size, channels);
  std::ranges::transform(sums.samples, result.samples.begin(), [](float v) { return to_byte(v); });
  return result;
}

Image average_blocks(const Image& image, Size size) {
  const int channels = image.channels;
  const Size block{image.width / size.width, image.height / size.height};
  const float fraction = 1.0F / static_cast<float>(block.width * block.height);
  Image result(size, channels);
  std::uint8_t* to = result.samples.data();
  for (int top = 0; top < image.height; top += block.height) {
    std::vector<std::int64_t> columns(image.row_size());
    for (int y = top; y < top + block.height; ++y) {
      std::transform(columns.begin(), columns.end(), image.row(y), columns.begin(), std::plus());
    }
    for (int left = 0; left < image.width; left += block.width) {
      for (int c = 0; c < channels; ++c) {
        std::int64_t sum = 0;
        for (int x = left; x < left + block.width; ++x) sum += columns[x * channels + c];
        *to++ = block == Size{2, 2} ? (sum + 2) / 4 : to_byte(static_cast<float>(sum) * fraction);
      }
    }
  }
  return result;
}

/// Keys' cubic with a = -0.5.
double cubic(double x) {
  x = std::abs(x);
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? -0.5 * (((x - 5) * x + 8) * x - 4) : 0;
}

Image bicubic_rows(const Image& image, int rows) {
  constexpr int kFractionBits = 22;
  if (rows == image.height) return image;
  const double scale = static_cast<double>(image.height) / rows;
  const double spread = std::max(scale, 1.0);
  Image result({image.width, rows}, image.channels);
  std::vector<double> weights;
  std::vector<int> sums(image.row_size());
  for (int y = 0; y < rows; ++y) {
    const double centre = (y + 0.5) * scale;
    const int first = std::max(0, static_cast<int>(std::floor(centre - 2 * spread + 0.5)));
    const int end = std::min(image.height, static_cast<int>(std::floor(centre + 2 * spread + 0.5)));
    weights.clear();
    for (int i = first; i < end; ++i) weights.push_back(cubic((i - centre + 0.5) / spread));
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);

    std::ranges::fill(sums, 1 << (kFractionBits - 1));
    for (int i = first; i < end; ++i) {
      const int weight = std::lround(weights[i - first] / total * (1 << kFractionBits));
      const std::uint8_t* source = image.row(i);
      for (std::size_t x = 0; x < sums.size(); ++x) sums[x] += weight * source[x];
    }
    std::ranges::transform(sums, result.row(y),
                           [](int sum) { return std::clamp(sum >> kFractionBits, 0, 255); });
  }
  return result;
}

}  // namespace

Image resize_bilinear(const Image& image, Size size) {
  return bilinear(image, size, /*by_area=*/false);
}

Plane resize_bilinear(const Plane& plane, Size size) {
  return bilinear(plane, size, /*by_area=*/false);
}

Image resize_area(const Image& image, Size size) {
  if (size == image.size() || size.width > image.width || size.height > image.height) {
    return bilinear(image, size, /*by_area=*/true);
  }
  const auto is_whole = [](double scale) {
    return std::abs(scale - std::round(scale)) < std::numeric_limits<double>::epsilon();
  };
  return is_whole(scale_of(image.width, size.width)) &&
                 is_whole(scale_of(image.height, size.height))
             ? average_blocks(image, size)
             : average_by_area(image, size);
}

Image resize_bicubic(const Image& image, Size size) {
  // Columns first, rounded to bytes in between, as Pillow does.
  return bicubic_rows(transposed(bicubic_rows(transposed(image), size.width)), size.height);
}

}  // namespace crnn::data
