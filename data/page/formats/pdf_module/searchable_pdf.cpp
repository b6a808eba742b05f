#include "data/page/formats/pdf_module/searchable_pdf.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <list>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <qpdf/Pl_OStream.hh>
#include <qpdf/QPDFPageDocumentHelper.hh>
#include <qpdf/QPDFWriter.hh>

#include "data/page/formats/pdf_module/draw_page.h"
#include "data/page/formats/pdf_module/open_pdf.h"
#include "data/page/formats/pdf_module/page_contents.h"
#include "data/page/formats/pdf_module/scan_page.h"
#include "data/page/formats/pdf_module/text_layer.h"
#include "data/system/input_error.h"

namespace crnn::data {
namespace {

using Object = QPDFObjectHandle;

/// The matrix from a form in the pixels of the page as it is shown, upright, to the page's own
/// space.
std::string placement_on(QPDFPageObjectHelper& page, Size size) {
  const auto [left, bottom, right, top] = visible_box(page);
  const double width = right - left;
  const double height = top - bottom;
  Object stated = page.getAttribute("/Rotate", /*copy_if_shared=*/false);
  const int turns = stated.isNumber()
                        ? (static_cast<int>(std::fmod(stated.getNumericValue(), 360)) / 90 + 4) % 4
                        : 0;
  const std::array<std::array<double, 6>, 4> matrices = {
      {{width / size.width, 0, 0, height / size.height, left, bottom},
       {0, height / size.width, -width / size.height, 0, right, bottom},
       {-width / size.width, 0, 0, -height / size.height, right, top},
       {0, -height / size.width, width / size.height, 0, left, top}}};
  return fmt::format("{:.8f} cm", fmt::join(matrices[turns], " "));
}

std::size_t count_characters(const Page& page) {
  std::size_t count = 0;
  for (const Page::Line& line : page.lines) {
    for (const Page::Word& word : line.words) count += word.glyphs.size();
  }
  return count;
}

std::size_t count_typed_lines(const Page& page) {
  return std::ranges::count_if(
      page.lines, [](const Page::Line& line) { return line.is_typed && !line.words.empty(); });
}

void drop_words_over(const std::vector<Point>& characters, Page& page) {
  for (Page::Line& line : page.lines) {
    std::erase_if(line.words, [&](const Page::Word& word) {
      return std::ranges::any_of(characters, [&](Point at) {
        return at.x >= word.box.x && at.x <= word.box.right() && at.y >= word.box.y &&
               at.y <= word.box.bottom();
      });
    });
  }
}

class PdfWriter final : public PageWriter {
 public:
  explicit PdfWriter(WriterTarget target) : target_(std::move(target)) {
    // The first file is the one that is added to, so a PDF keeps its outline and its metadata.
    is_pdf(target_.document) ? open_pdf(pdf_, target_.document.path) : pdf_.emptyPDF();
    start(target_.document, pdf_);
    layers_.emplace(pdf_);
  }

  void begin(const Document& document) override try {
    report_kept_text();
    if (is_pdf(document)) open_pdf(appended_.emplace_back(), document.path, /*stay_open=*/false);
    start(document, is_pdf(document) ? appended_.back() : pdf_);
    for (QPDFPageObjectHelper& page : own_pages_) {
      QPDFPageDocumentHelper(pdf_).addPage(page, /*first=*/false);
      page = pdf_.getAllPages().back();
    }
  } catch (const QPDFExc& error) {
    refuse(error);
  }

  void add(const Page& page) override try {
    const Document& document = *documents_.back();
    if (!is_pdf(document)) return add_text(add_scan_page(pdf_, document, page), page);
    QPDFPageObjectHelper own = own_pages_.at(page.number - 1);
    if (const Page missing = without_existing_text(page, own); count_characters(missing) > 0)
      add_text(own, missing);
  } catch (const QPDFExc& error) {
    refuse(error);
  }

  void finish() override try {
    report_kept_text();
    layers_->finish();
    Pl_OStream out("output", target_.out);
    QPDFWriter writer(pdf_);
    writer.setOutputPipeline(&out);
    writer.setDecodeLevel(qpdf_dl_none);
    if (!pdf_.isEncrypted()) writer.setDeterministicID(true);
    writer.write();
    for (const Document* document : documents_) document->require_unchanged();
  } catch (const std::runtime_error& error) {
    // Scans are read only now, so a change to one explains a failure better than qpdf can.
    for (const Document* document : documents_) document->require_unchanged();
    if (const auto* damage = dynamic_cast<const QPDFExc*>(&error)) refuse(*damage);
    throw;
  }

 private:
  static bool is_pdf(const Document& document) { return document.kind == Document::Kind::pdf; }

  /// qpdf reads objects as it needs them, so damage may show only now.
  [[noreturn]] static void refuse(const QPDFExc& error) {
    throw InputError(error.getFilename() + ": the PDF is damaged: " + error.getMessageDetail());
  }

  void start(const Document& document, QPDF& source) {
    documents_.push_back(&document);
    own_pages_ = is_pdf(document) ? QPDFPageDocumentHelper(source).getAllPages()
                                  : std::vector<QPDFPageObjectHelper>();
    if (document.is_signed) remove_signatures(source);
  }

  /// The words that the PDF's own page lacks, so that no text is there twice.
  Page without_existing_text(Page page, QPDFPageObjectHelper& own) {
    auto [characters, invisible, are_covered] =
        characters_on(*documents_.back(), page.number - 1, page.size);
    const std::size_t read = count_characters(page);
    if (target_.existing_text == ExistingText::replace && !std::exchange(invisible, {}).empty()) {
      remove_invisible_text(own, are_covered);
      ++replaced_;
    }
    characters.insert(characters.end(), invisible.begin(), invisible.end());
    if (characters.empty()) return page;
    const std::size_t typed = count_typed_lines(page);
    // Earlier OCR need not lie exactly on its ink, and a page without an image has nothing but
    // type.
    if (2 * invisible.size() >= read ||
        (2 * characters.size() >= read && images_drawn_by(own).empty()))
      page.lines.clear();
    drop_words_over(characters, page);
    if (const std::size_t lost = typed - count_typed_lines(page); lost > 0) {
      target_.log.warn(
          "{}: page {}: {} corrected line(s) are not written, since the page keeps its own text{}",
          page.source, page.number, lost,
          invisible.empty() ? "" : "\n  add --existing-text replace");
    }
    if (2 * count_characters(page) <= read) ++(invisible.empty() ? kept_type_ : kept_layers_);
    return page;
  }

  void report_kept_text() {
    const std::string& path = documents_.back()->path;
    if (kept_type_ > 0)
      target_.log.info("{}: {} page(s) already have text, and keep it", path, kept_type_);
    if (kept_layers_ > 0)
      target_.log.info(
          "{}: {} page(s) already have invisible text, and keep it; --existing-text replace swaps "
          "it for this reading",
          path, kept_layers_);
    if (replaced_ > 0)
      target_.log.info("{}: replaced the invisible text of {} page(s)", path, replaced_);
    kept_type_ = kept_layers_ = replaced_ = 0;
  }

  void add_text(QPDFPageObjectHelper own, const Page& page) {
    // Pages may have one set of resources between them. A copy for each would grow by their square.
    Object resources = own.getAttribute("/Resources", /*copy_if_shared=*/false);
    if (!resources.isDictionary())
      resources = own.getObjectHandle().replaceKeyAndGetNew("/Resources", Object::newDictionary());
    if (!resources.getKey("/XObject").isDictionary())
      resources.replaceKey("/XObject", Object::newDictionary());
    Object objects = resources.getKey("/XObject");
    std::string name;
    while (name.empty() || objects.hasKey(name)) name = fmt::format("/Text{}", ++forms_);
    objects.replaceKey(name, layers_->form_of(page));
    // It comes first, since the page's own contents may leave any graphics state behind.
    own.addPageContents(
        pdf_.newStream(fmt::format("q {} {} Do Q\n", placement_on(own, page.size), name)),
        /*first=*/true);
  }

  WriterTarget target_;
  std::list<QPDF> appended_;
  QPDF pdf_;
  std::vector<const Document*> documents_;
  std::vector<QPDFPageObjectHelper> own_pages_;  ///< Of the latest document, if it is a PDF.
  std::optional<TextLayers> layers_;
  int forms_ = 0;
  int kept_type_ = 0;
  int kept_layers_ = 0;
  int replaced_ = 0;
};

}  // namespace

std::unique_ptr<PageWriter> open_pdf_writer(const WriterTarget& target) {
  return std::make_unique<PdfWriter>(target);
}

}  // namespace crnn::data
