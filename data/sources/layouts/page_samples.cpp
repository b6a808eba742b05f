#include "data/sources/layouts/page_samples.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "data/image/codecs/decode.h"
#include "data/page/cut_line.h"
#include "data/page/formats/find_scan.h"
#include "data/page/opencv_points.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/random.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

/// The outline's area over its width.
double thickness_of(const LineShape& shape) {
  const auto outline = to_opencv<cv::Point2f>(shape.outline);
  return cv::contourArea(outline) / cv::boundingRect(outline).width;
}

bool misses_baseline(const LineShape& shape) {
  // An outline may run along the baseline, and leave out the descenders.
  const double slack = std::max(3.0, thickness_of(shape) / 4);
  const auto outline = to_opencv<cv::Point2f>(shape.outline);
  const auto baseline = to_opencv<cv::Point2d>(shape.baseline);
  for (std::size_t i = 1; i < baseline.size(); ++i) {
    const cv::Point2f middle = (baseline[i - 1] + baseline[i]) / 2;
    if (cv::pointPolygonTest(outline, middle, true) > -slack) return false;
  }
  return shape.baseline.size() > 1;
}

std::vector<Region> regions_of(const std::vector<LineShape>& shapes, double page_width) {
  constexpr double kThinnest = 0.35;
  std::vector<double> thicknesses(shapes.size());
  std::ranges::transform(shapes, thicknesses.begin(), thickness_of);
  std::ranges::sort(thicknesses);
  std::vector<Region> regions;
  for (const LineShape& shape : shapes) {
    const auto [x, y, width, height] = bounding_box(shape.outline);
    const cv::Rect2d box(x, y, width, height);
    regions.push_back({{box.tl() / page_width, box.br() / page_width},
                       shape.outline.size(),
                       thickness_of(shape) < kThinnest * thicknesses[shapes.size() / 2],
                       misses_baseline(shape)});
  }
  return regions;
}

struct OpenPage {
  std::weak_ptr<const Store> owner;
  std::string bytes;
  std::uint64_t content = 0;
  Image pixels;                   ///< With square pixels.
  Size size;                      ///< Before they were squared.
  std::uint64_t fingerprint = 0;  ///< Of its pixels, once it is needed.
  std::string error = {};         ///< Why it cannot be the page that the XML describes.
};

/// A sample's key is its line's ID, and its number counts the lines.
struct PageStore final : Store {
  std::string xml_file;
  std::string scan;
  StatedSize size;
  std::uint64_t stated_fingerprint = 0;
  std::vector<LineShape> shapes;
  std::vector<int> xml_lines;
  std::vector<Region> regions;

  Place place(const Sample& sample) const override { return {xml_file, xml_lines[sample.number]}; }
  std::string image_file(const Sample& /*sample*/) const override { return scan; }
  std::string image(const Sample& sample) const override { return scan + "#" + sample.key; }
  const Region* region(const Sample& sample) const override { return &regions[sample.number]; }
  std::uint64_t page(const Sample& sample) const override { return open(sample).content; }

  std::optional<std::string> fetch(const Sample& sample) const override {
    if (std::error_code error; !fs::is_regular_file(scan, error)) return std::nullopt;
    std::string identity = fmt::format("{} {} {}", open(sample).content, size.width, size.height);
    const LineShape& shape = shapes[sample.number];
    for (const auto* points : {&shape.outline, &shape.baseline}) {
      for (const Point& point : *points) identity += fmt::format(" {},{}", point.x, point.y);
    }
    return shape.rotation == 0 ? identity : fmt::format("{} {}", identity, shape.rotation);
  }

  Image decode(const Sample& sample, std::string_view /*bytes*/, int channels) const override {
    OpenPage& page = open(sample);
    if (page.pixels.samples.empty() || page.pixels.channels != channels) {
      auto [pixels, resolution] = decode_scan(page.bytes, channels, scan);
      page.size = pixels.size();
      std::optional<Image> stretched = with_square_pixels(pixels, resolution);
      page.pixels = std::move(stretched ? *stretched : pixels);
    }
    Image line =
        cut_line(page.pixels, page.size, in_pixels(shapes[sample.number], size, page.size, scan))
            .pixels;
    if (line.samples.empty())
      throw InputError(image(sample) + ": the line's outline is not on the page");
    return line;
  }

  LineIdentity identify(const Sample& sample) const override {
    OpenPage& page = open(sample);
    const std::uint64_t pixels = pixels_fingerprint(page);
    const Box box = bounding_box(in_pixels(shapes[sample.number], size, page.size, scan).outline);
    return {0, pixels, intersection_of(box, {0, 0, page.size.width, page.size.height})};
  }

 private:
  std::uint64_t pixels_fingerprint(OpenPage& page) const {
    if (page.fingerprint != 0) return page.fingerprint;
    const Image grey = decode_image(page.bytes, 1, scan);
    page.size = grey.size();
    return page.fingerprint = fingerprint_of(grey);
  }
  /// Each thread keeps the page that it read last.
  OpenPage& open(const Sample& sample) const {
    thread_local OpenPage page;
    if (page.owner.lock() != sample.store) {
      page = {sample.store, read_file(scan), 0, {}, {}};
      page.content = fingerprint(page.bytes);
      try {
        check_described_scan(page.bytes, scan, stated_fingerprint,
                             [&] { return pixels_fingerprint(page); });
      } catch (const InputError& error) {
        page.error = error.what();
      }
    }
    if (!page.error.empty()) throw InputError(page.error);
    return page;
  }
};

void add_page(const fs::path& folder, const std::string& name, Page page, Listing& listing,
              std::vector<int>& text_indexes) {
  const auto store = std::make_shared<PageStore>();
  store->xml_file = join_path(folder, name);
  store->scan = find_scan(folder, name, page.scan);
  store->stated_fingerprint = page.stated_fingerprint;
  if (page.stated_size.is_usable()) store->size = page.stated_size;
  for (Page::Line& line : page.lines) {
    const Place place{store->xml_file, line.xml_line};
    const int number = static_cast<int>(store->shapes.size());
    std::optional<Text> label = try_from_utf8(line.text);
    if (!label) {
      listing.rejected.push_back({place, Fault::unreadable_label, "the text is not Unicode"});
    } else if (line.shape.outline.size() < 3) {
      listing.rejected.push_back({place, Fault::malformed_row, "the line has no polygon or box"});
    } else {
      store->shapes.push_back(std::move(line.shape));
      store->xml_lines.push_back(place.line);
      text_indexes.push_back(trim(*label).empty() ? -1 : line.text_index);
      listing.samples.push_back({store, line.id, *std::move(label), number});
    }
  }
  store->regions = regions_of(store->shapes, store->size.is_stated() ? store->size.width : 1);
}

/// Rejects lines whose text is OCR output and not ground truth. `indexes` [samples] holds the PAGE
/// index of each line's text, or -1 for a line without text.
void reject_uncorrected(Listing& lines, const std::vector<int>& indexes,
                        const ListingOptions& options) {
  const std::optional<int> highest = options.text_index;
  if (!highest && std::ranges::count(indexes, 0) == 0) return;
  auto next = indexes.begin();
  lines.reject_if([&](Sample& sample) -> std::optional<Rejection> {
    const int index = *next++;
    if (index <= highest.value_or(0)) return std::nullopt;
    if (options.keep_unlabelled) {
      sample.label.clear();
      return std::nullopt;
    }
    return {{sample.place(), Fault::uncorrected_text,
             fmt::format("its text has index {}, as OCR output does; ground truth has {}", index,
                         highest.value_or(0))}};
  });
}

}  // namespace

void add_pages(const FolderIndex& folder, std::span<const std::string> names,
               const ListingOptions& options, Page (*read)(const XmlFile&), Listing& listing) {
  TextReader reader(options.encoding, options.log);
  Listing lines;
  std::vector<int> text_indexes;
  for (const std::string& name : names) {
    const std::string file = join_path(folder.path, name);
    try {
      const XmlFile xml(file, reader);
      add_page(folder.path, name, read(xml), lines, text_indexes);
    } catch (const InputError& error) {
      lines.rejected.push_back(rejection_of(file, Fault::unreadable_label, error));
    }
  }
  reject_uncorrected(lines, text_indexes, options);
  listing.append(std::move(lines));
}

}  // namespace crnn::data
