#include "app/api/save_pages.h"

#include <algorithm>
#include <list>

#include <fmt/format.h>

#include "app/output/result_file.h"
#include "data/image/codecs/encode.h"
#include "data/image/color.h"
#include "data/page/formats/scan_file.h"
#include "data/system/random.h"

namespace crnn::app::api {
namespace {

namespace fs = std::filesystem;
using Pages = std::span<const PageWithDocument* const>;

data::Scan pixels_of(const PageWithDocument& page) {
  return {data::without_unused_color(page.load(3).pixels), page.page.resolution};
}

/// The name by which markup at `path` refers to the page's image. A page that has no file of its
/// own gets one beside the markup.
std::string image_beside(const PageWithDocument& page, const fs::path& path, const Log& log) {
  const Document& document = *page.document;
  if (document.is_on_disk() && !data::needs_page_images(document.file())) {
    page.load(1);
    return fs::proximate(document.name(), fs::absolute(path).parent_path());
  }
  const auto [pixels, resolution] = pixels_of(page);
  const std::string bytes = data::encode_png(pixels, {}, resolution);
  const auto is_the_same = [hash = data::fingerprint(bytes)](const fs::path& file) {
    return data::fingerprint_of_file(file) == hash;
  };
  const fs::path image = fs::path(path).replace_extension(".png");
  ResultFile file({image, {is_the_same}, page.page.fingerprint, /*resume=*/false, log});
  file.out() << bytes;
  file.commit(0);
  return image.filename();
}

/// Whether `pages` starts with all the pages of one document, in their order.
bool starts_with_whole_document(Pages pages) {
  const Document& document = *pages.front()->document;
  for (std::size_t i = 0; i < document.pages(); ++i) {
    if (i == pages.size() || pages[i]->document.get() != &document ||
        std::cmp_not_equal(pages[i]->page.number, i + 1))
      return false;
  }
  return true;
}

/// A whole PDF keeps its own pages. A page that is taken out of one becomes a picture.
void write_pdf(Pages pages, std::ostream& out, const Log& log) {
  std::list<Document> pictures;
  std::unique_ptr<data::PageWriter> writer;
  const auto begin = [&](const Document& document) {
    if (document.file().is_signed) {
      throw InputError(document.name() + ": the PDF is signed, and text would break its signature",
                       "crnn predict --drop-signature accepts that");
    }
    if (writer) return writer->begin(document.file());
    writer = writer_for(PageFormat::pdf)({document.file(), out, "", log});
  };
  while (!pages.empty()) {
    const Document& document = *pages.front()->document;
    const bool is_whole = starts_with_whole_document(pages);
    const std::size_t count = is_whole ? document.pages() : 1;
    const bool as_picture = !is_whole && document.file().kind == data::Document::Kind::pdf;
    begin(as_picture ? pictures.emplace_back(pixels_of(*pages.front())) : document);
    for (const PageWithDocument* page : pages.first(count)) {
      if (!as_picture) page->load(1);
      writer->add(page->page);
    }
    pages = pages.subspan(count);
  }
  writer->finish();
}

void write_text(Pages pages, PageFormat format, std::ostream& out, const std::string& scan) {
  data::Document document;
  if (const auto records = record_format(format)) out << header_record(*records);
  const auto writer = writer_for(format)({document, out, scan});
  for (const auto& each : pages) {
    document.path = document.scan = each->document->name();
    data::Page page = each->page;
    // Its number decides whether a form feed comes before it.
    if (format == PageFormat::txt) page.number = static_cast<int>(&each - pages.data()) + 1;
    writer->add(page);
  }
  writer->finish();
}

}  // namespace

void save_pages(Pages pages, const fs::path& path, PageFormat format, const Log& log) {
  const bool is_xml = format == PageFormat::alto || format == PageFormat::page;
  if (is_xml && pages.size() > 1)
    throw InputError(path.string() + ": an ALTO or PAGE file holds one page",
                     "save each by itself");
  std::uint64_t source = 1;
  for (const PageWithDocument* page : pages) {
    if (std::error_code error;
        page->document->is_on_disk() && fs::equivalent(path, page->document->name(), error))
      throw InputError(path.string() + ": the output would replace one of the inputs",
                       "choose another name");
    if (format == PageFormat::hocr && page->document != pages.front()->document)
      throw InputError(path.string() + ": an hOCR file holds the pages of one document",
                       "save each by itself");
    source = data::job_with(source, page->page.fingerprint);
  }
  ResultFile file(
      {path, record_format(format) ? records_kind() : kind_with_extension(extension_of(format)),
       source, /*resume=*/false, log});
  if (format == PageFormat::pdf) {
    write_pdf(pages, file.out(), log);
  } else {
    const bool shows_one = is_xml || (format == PageFormat::hocr && pages.size() == 1);
    write_text(
        pages, format, file.out(),
        shows_one ? image_beside(*pages.front(), path, log)
                  : fs::proximate(pages.front()->document->name(), fs::absolute(path).parent_path())
                        .string());
  }
  file.commit(0);
}

}  // namespace crnn::app::api
