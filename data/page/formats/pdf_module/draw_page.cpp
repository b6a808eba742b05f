#include "data/page/formats/pdf_module/draw_page.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include "data/page/formats/pdf_module/image_damage.h"
#include "data/page/formats/pdf_module/open_pdf.h"
#include "data/page/formats/pdf_module/page_contents.h"
#include "data/page/formats/pdf_module/pdfium.h"
#include "data/system/input_error.h"

namespace crnn::data {
namespace {

constexpr double kPointsPerInch = 72;

/// A file as both libraries have it open. qpdf looks into its pages, and PDFium draws them.
struct OpenFile {
  explicit OpenFile(const Document& document)
      : path(document.path),
        stamp(document.path_stamp),
        drawable(pdfium::FPDF_LoadDocument(path.c_str(), nullptr), pdfium::FPDF_CloseDocument) {
    open_pdf(objects, path);
    if (!drawable || std::cmp_not_equal(pdfium::FPDF_GetPageCount(drawable.get()), document.pages))
      throw InputError(path + ": the PDF is damaged, and cannot be drawn");
  }

  std::string path;
  FileStamp stamp;
  std::unique_ptr<pdfium::Document, decltype(&pdfium::FPDF_CloseDocument)> drawable;
  QPDF objects;
  std::size_t uses = 0;
};

/// One page, with the lock that PDFium needs. The last two files stay open for their next pages.
class LockedPage {
 public:
  LockedPage(const Document& document, std::size_t index)
      : lock_(mutex()),
        file_(open(document)),
        page_(pdfium::FPDF_LoadPage(file_.drawable.get(), static_cast<int>(index)),
              pdfium::FPDF_ClosePage),
        index_(index) {
    if (!page_) throw std::runtime_error("it cannot be loaded");
  }

  pdfium::Page* get() const { return page_.get(); }
  QPDFPageObjectHelper objects() const { return file_.objects.getAllPages().at(index_); }

 private:
  static std::mutex& mutex() {
    static std::mutex only;
    return only;
  }

  static OpenFile& open(const Document& document) {
    // Both libraries keep what they have read, so a book is opened afresh now and then. Opening
    // takes time by its length, so a long one is opened no more often than a short one.
    const std::size_t most_uses = std::max<std::size_t>(32, document.pages / 20);
    // Never destroyed, since PDFium may be gone by then. A forked process must leave its parent's
    // files alone, since the two share their positions.
    static auto& by_process = *new std::map<pid_t, std::list<OpenFile>>;
    std::list<OpenFile>& files = by_process[getpid()];
    auto found = std::ranges::find_if(files, [&](const OpenFile& file) {
      return file.path == document.path && file.stamp == document.path_stamp;
    });
    if (found != files.end() && ++found->uses < most_uses) return *found;
    if (found != files.end()) files.erase(found);
    if (files.size() > 1) files.pop_front();
    return files.emplace_back(document);
  }

  std::lock_guard<std::mutex> lock_;
  OpenFile& file_;
  std::unique_ptr<pdfium::Page, decltype(&pdfium::FPDF_ClosePage)> page_;
  std::size_t index_;
};

/// Runs `work`, and reports what the libraries throw as damage to the page.
auto on_page(const Document& document, std::size_t index, const auto& work) {
  try {
    return work();
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw InputError(
        fmt::format("{}: page {} is damaged: {}", document.path, index + 1, error.what()));
  }
}

double resolution_for(std::vector<QPDFObjectHandle>& images, double square_inches) {
  constexpr double kLeastScanPixels = 500'000;
  constexpr double kMostPixels = 50'000'000;
  double pixels = 0;
  for (QPDFObjectHandle& image : images) {
    pixels = std::max(pixels, image.getDict().getKey("/Width").getNumericValue() *
                                  image.getDict().getKey("/Height").getNumericValue());
  }
  // A picture in a page of print is no scan, so a page of ordinary size gets enough for print.
  const double least = std::min(200.0, std::sqrt(4e6 / square_inches));
  const double own = std::max(least, std::sqrt(pixels / square_inches));
  return std::min(pixels >= kLeastScanPixels ? own : Resolution::kUsual,
                  std::sqrt(kMostPixels / square_inches));
}

Image render(const LockedPage& page, Size size) {
  Image pixels(size, 3, 255);
  pdfium::Bitmap* bitmap =
      pdfium::FPDFBitmap_CreateEx(pixels.width, pixels.height, pdfium::kThreeBytesPerPixel,
                                  pixels.samples.data(), static_cast<int>(pixels.row_size()));
  if (bitmap == nullptr) throw std::bad_alloc();
  pdfium::FPDF_RenderPageBitmap(bitmap, page.get(), 0, 0, pixels.width, pixels.height, 0,
                                pdfium::kDrawAnnotations | pdfium::kRgbOrder);
  pdfium::FPDFBitmap_Destroy(bitmap);
  return pixels;
}

/// Whether the page looks the same without these objects, as when earlier OCR lies under its scan.
bool are_covered(const LockedPage& page, const std::set<pdfium::TextObject*>& objects) {
  constexpr Size kSize{600, 600};
  if (QPDFPageObjectHelper own = page.objects(); objects.empty() || images_drawn_by(own).empty())
    return false;
  const Image with_text = render(page, kSize);
  for (pdfium::TextObject* object : objects)
    pdfium::FPDFTextObj_SetTextRenderMode(object, pdfium::kInvisibleText);
  return render(page, kSize) == with_text;
}

Scan draw(const LockedPage& page, std::vector<std::function<bool()>>& tests) {
  QPDFPageObjectHelper objects = page.objects();
  std::vector<QPDFObjectHandle> images = images_drawn_by(objects);
  for (const QPDFObjectHandle& image : images) tests.push_back(wholeness_test(image));

  QPDFObjectHandle stated_unit = objects.getObjectHandle().getKey("/UserUnit");
  const double unit = stated_unit.isNumber() && stated_unit.getNumericValue() > 0
                          ? stated_unit.getNumericValue()
                          : 1;
  const double width = pdfium::FPDF_GetPageWidthF(page.get()) * unit / kPointsPerInch;
  const double height = pdfium::FPDF_GetPageHeightF(page.get()) * unit / kPointsPerInch;
  if (!(width * height > 0) || std::max(width / height, height / width) > 1000)
    throw std::runtime_error("its size is impossible");
  const double resolution = resolution_for(images, width * height);
  const auto in_pixels = [&](double inches) {
    return std::max(1, static_cast<int>(std::lround(inches * resolution)));
  };

  return {render(page, {in_pixels(width), in_pixels(height)}), {resolution, resolution}};
}

}  // namespace

Scan draw_pdf_page(const Document& document, std::size_t index) {
  return on_page(document, index, [&] {
    std::vector<std::function<bool()>> tests;
    Scan scan = draw(LockedPage(document, index), tests);
    if (std::ranges::all_of(tests, [](const auto& is_whole) { return is_whole(); })) return scan;
    throw std::runtime_error("an image on it is cut short or corrupt");
  });
}

PdfCharacters characters_on(const Document& document, std::size_t index, Size size) {
  return on_page(document, index, [&] {
    const LockedPage page(document, index);
    const std::unique_ptr<pdfium::TextPage, decltype(&pdfium::FPDFText_ClosePage)> text(
        pdfium::FPDFText_LoadPage(page.get()), pdfium::FPDFText_ClosePage);
    PdfCharacters characters;
    std::set<pdfium::TextObject*> painted;
    for (int i = 0, count = pdfium::FPDFText_CountChars(text.get()); i < count; ++i) {
      pdfium::TextObject* object = pdfium::FPDFText_GetTextObject(text.get(), i);
      double left = 0;
      double right = 0;
      double bottom = 0;
      double top = 0;
      if (object == nullptr || pdfium::FPDFText_GetUnicode(text.get(), i) == U' ' ||
          pdfium::FPDFText_GetCharBox(text.get(), i, &left, &right, &bottom, &top) == 0)
        continue;
      int x = 0;
      int y = 0;
      pdfium::FPDF_PageToDevice(page.get(), 0, 0, size.width, size.height, 0, (left + right) / 2,
                                (bottom + top) / 2, &x, &y);
      if (x < 0 || y < 0 || x > size.width || y > size.height) continue;
      const bool is_invisible =
          pdfium::FPDFTextObj_GetTextRenderMode(object) == pdfium::kInvisibleText;
      if (!is_invisible) painted.insert(object);
      (is_invisible ? characters.invisible : characters.visible)
          .push_back({static_cast<double>(x), static_cast<double>(y)});
    }
    characters.are_covered = are_covered(page, painted);
    if (characters.are_covered)
      std::ranges::copy(std::exchange(characters.visible, {}),
                        std::back_inserter(characters.invisible));
    return characters;
  });
}

}  // namespace crnn::data
