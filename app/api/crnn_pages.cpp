// The functions of crnn.h that read and save pages.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/api/calls.h"
#include "app/api/page_result.h"
#include "app/api/save_pages.h"
#include "app/output/saved_page.h"
#include "data/image/codecs/encode.h"
#include "data/image/color.h"
#include "data/image/resize.h"
#include "model/page/read_page.h"

struct crnn_finder {
  crnn::model::LineFinder finder;
};

struct crnn_document {
  std::shared_ptr<const crnn::app::api::Document> document;
};

struct crnn_page {
  crnn::app::api::PageWithDocument own;
  crnn::app::api::PageResult result{own.page};
};

struct crnn_bytes {
  std::string bytes;
};

namespace crnn::app::api {
namespace {

crnn_finder open_finder(const char* name, int layout, const crnn_options* given) {
  require(name != nullptr, "the model's path is null");
  const int order = layout & ~CRNN_UPRIGHT;
  require(order >= CRNN_ORDER_AUTO && order <= CRNN_ORDER_COLUMNS,
          "order must be CRNN_ORDER_AUTO, CRNN_ORDER_ROWS or CRNN_ORDER_COLUMNS");
  return {model::LineFinder(model::open_finder_weights(name),
                            {static_cast<model::ReadingOrder>(order), (layout & CRNN_UPRIGHT) != 0},
                            threads_of(with_defaults(given, crnn_options_init)))};
}

crnn_page read_page(const crnn_reader* reader, const crnn_decoder* decoder,
                    const crnn_finder* finder, const crnn_document* document, std::size_t index) {
  require(reader != nullptr && finder != nullptr && document != nullptr,
          "the reader, the finder or the document is null");
  const model::Decoding& decoding = decoding_of(*reader, decoder);
  const model::ModelSpec& spec = reader->reader.spec();
  model::CutPage cut = model::cut_page(document->document->load(index, spec.preprocessing.channels),
                                       &finder->finder, spec, {});
  return {
      {model::read_page(std::move(cut), reader->reader, model::TextOrigin::read, &decoding).page,
       document->document}};
}

PageFormat format_of(const char* path, const char* name) {
  const std::optional<PageFormat> format =
      name == nullptr ? format_by_extension(path) : data::enum_named<PageFormat>(name);
  if (format) return *format;
  throw InputError(name == nullptr ? fmt::format("{}: its extension names no format", path)
                                   : fmt::format("'{}' is not a format", name),
                   fmt::format("the formats are {}", fmt::join(enum_names(PageFormat{}), ", ")));
}

std::string picture_of(const crnn_page* page, int longest_side) {
  require(page != nullptr && longest_side > 0, "the page is null, or the side is not positive");
  const data::Image pixels = data::without_unused_color(page->own.load(3).pixels);
  const double scale = 1.0 * longest_side / std::max(pixels.width, pixels.height);
  const auto scaled = [&](int length) { return std::max(1, static_cast<int>(length * scale)); };
  return data::encode_png(
      scale < 1 ? data::resize_area(pixels, {scaled(pixels.width), scaled(pixels.height)})
                : pixels);
}

}  // namespace
}  // namespace crnn::app::api

using namespace crnn::app::api;

crnn_status crnn_finder_open(const char* model, int layout, const crnn_options* options,
                             crnn_finder** finder) {
  return guarded(finder, [&] { return open_finder(model, layout, options); });
}

void crnn_finder_close(crnn_finder* finder) {
  delete finder;
}

crnn_status crnn_document_open(const crnn_image* source, crnn_document** document) {
  return guarded(document, [&] {
    require(source != nullptr, "the source is null");
    return crnn_document{std::make_shared<Document>(*source)};
  });
}

size_t crnn_document_pages(const crnn_document* document) {
  return document == nullptr ? 0 : document->document->pages();
}

void crnn_document_close(crnn_document* document) {
  delete document;
}

crnn_status crnn_read_page(const crnn_reader* reader, const crnn_decoder* decoder,
                           const crnn_finder* finder, const crnn_document* document, size_t index,
                           crnn_page** page) {
  return guarded(page, [&] { return read_page(reader, decoder, finder, document, index); });
}

const crnn_page_info* crnn_page_info_of(const crnn_page* page) {
  return page == nullptr ? nullptr : &page->result.info();
}

const crnn_page_line* crnn_page_line_at(const crnn_page* page, size_t index) {
  return page != nullptr && index < page->result.lines().size() ? &page->result.lines()[index]
                                                                : nullptr;
}

void crnn_page_free(crnn_page* page) {
  delete page;
}

crnn_status crnn_save_pages(const crnn_page* const* pages, size_t count, const char* path,
                            const char* format, const crnn_options* options) {
  return guarded([&] {
    require(pages != nullptr && count > 0, "there are no pages");
    require(path != nullptr && *path != '\0', "the path is null or empty");
    std::vector<const PageWithDocument*> own;
    for (const crnn_page* page : std::span(pages, count)) {
      require(page != nullptr, "a page is null");
      own.push_back(&page->own);
    }
    save_pages(own, path, format_of(path, format),
               host_of(with_defaults(options, crnn_options_init)).log);
  });
}

crnn_status crnn_page_picture(const crnn_page* page, int longest_side, crnn_bytes** png) {
  return guarded(png, [&] { return crnn_bytes{picture_of(page, longest_side)}; });
}

crnn_status crnn_page_pack(const crnn_page* page, crnn_bytes** packed) {
  return guarded(packed, [&] {
    require(page != nullptr, "the page is null");
    return crnn_bytes{crnn::app::pack_page(page->own.page)};
  });
}

crnn_status crnn_page_unpack(const crnn_document* document, const void* packed, size_t size,
                             crnn_page** page) {
  return guarded(page, [&] {
    require(document != nullptr && packed != nullptr, "the document or the bytes are null");
    return crnn_page{
        {crnn::app::unpack_page({static_cast<const char*>(packed), size}), document->document}};
  });
}

const void* crnn_bytes_data(const crnn_bytes* bytes, size_t* size) {
  if (size != nullptr) *size = bytes == nullptr ? 0 : bytes->bytes.size();
  return bytes == nullptr ? nullptr : bytes->bytes.data();
}

void crnn_bytes_free(crnn_bytes* bytes) {
  delete bytes;
}
