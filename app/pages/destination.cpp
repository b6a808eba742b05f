#include "app/pages/destination.h"

#include <algorithm>

#include <fmt/format.h>
#include <unistd.h>

#include "data/image/codecs/header.h"
#include "data/page/formats/find_documents.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/random.h"
#include "data/text/strings.h"

namespace crnn::app {

namespace fs = std::filesystem;
namespace {

using data::Document;

fs::path real_path(const fs::path& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

PageFormat asked_format(const PageJob& job) {
  return job.format.value_or(format_by_extension(job.output).value_or(PageFormat::txt));
}

PageFormat choose_format(const PageJob& job, const std::vector<Document>& documents) {
  const bool is_page_xml = !documents.empty() && documents[0].kind == Document::Kind::page_xml;
  return !job.format && asked_format(job) == PageFormat::alto && is_page_xml ? PageFormat::page
                                                                             : asked_format(job);
}

bool names_folder(const std::string& output, PageFormat format) {
  if (output.empty() || data::is_stream(output)) return false;
  if (std::error_code error; output.ends_with('/') || fs::is_directory(output, error)) return true;
  if (format == PageFormat::hocr && data::has_extension(output, {".html"})) return false;
  return !record_format(format) && !data::has_extension(output, {extension_of(format)});
}

}  // namespace

bool is_earlier_output(const PageJob& job, const std::string& file) {
  if (job.output.empty() || !data::has_receipt(file)) return false;
  const PageFormat format = asked_format(job);
  const bool is_folder = names_folder(job.output, format);
  std::error_code error;
  if (!is_folder && fs::equivalent(file, job.output, error)) return true;
  const fs::path folder = is_folder ? fs::path(job.output) : fs::absolute(job.output).parent_path();
  if (!fs::equivalent(fs::absolute(file).parent_path(), folder, error)) return false;
  return (is_folder && data::has_extension(file, {extension_of(format)})) ||
         (extension_of(format) == ".xml" && data::is_image_name(file));
}

Destination::Destination(const PageJob& job, const std::vector<Document>& documents)
    : job_(job),
      documents_(documents),
      format_(choose_format(job, documents)),
      is_folder_(names_folder(job.output, format_)),
      is_file_(!is_folder_ && !job.output.empty() && !data::is_stream(job.output)) {
  check_format();
  if (is_folder_ || !job.picture.empty()) stems_ = data::distinct_stems(documents, job.reading.log);
  if (is_xml() && (is_folder_ || is_file_)) name_images();
  for (const std::string& file : job.other_inputs) inputs_.insert(real_path(file));
  for (const Document& document : documents) {
    inputs_.insert({real_path(document.path), real_path(document.scan)});
    for (const char* extension : {".txt", ".gt.txt", ".xml"}) {
      for (fs::path file : {document.path, document.scan}) {
        if (std::error_code error; fs::exists(file.replace_extension(extension), error))
          transcriptions_.insert(real_path(file));
      }
    }
  }
}

void Destination::check_format() const {
  std::size_t pages = 0;
  for (const Document& document : documents_) {
    pages += document.pages;
    if (format_ != PageFormat::pdf || !document.is_signed || job_.drop_signature) continue;
    throw InputError(
        document.path + ": the PDF has a digital signature, which a text layer would break",
        "add --drop-signature to write a copy without it");
  }
  const std::size_t files = is_xml()                      ? std::max(pages, documents_.size())
                            : format_ == PageFormat::hocr ? documents_.size()
                                                          : 1;
  if (!is_folder_ && files > 1) {
    throw InputError(fmt::format("this would be several {} files", data::name_of(format_)),
                     "give -o a folder for them");
  }
  if (job_.output.empty() && format_ == PageFormat::pdf && isatty(STDOUT_FILENO) != 0) {
    throw InputError("a PDF is not for a terminal", "give -o a file or a folder");
  }
  const bool is_png = data::has_extension(job_.picture, {".png"});
  if (is_png && pages > 1) {
    throw InputError("there are several pages to draw", "give --picture a folder for them");
  }
  if (!is_png && data::is_image_name(job_.picture) && !fs::is_directory(job_.picture))
    throw InputError(job_.picture + ": the picture is a PNG", "end its name in .png");
}

/// A copy keeps its scan's name, by which eScriptorium matches it, unless another scan has that.
void Destination::name_images() {
  std::map<std::string, fs::path> taken;
  for (std::size_t i = 0; i < documents_.size(); ++i) {
    for (const model::PageOfDocument& page : model::pages_of(documents_[i])) {
      if (needs_page_images(documents_[i])) taken[file(page).stem().string() + ".png"] = fs::path();
    }
  }
  for (const Document& document : documents_) {
    const fs::path scan = real_path(document.scan);
    const fs::path own = fs::path(document.scan).filename();
    std::string name = own;
    for (int number = 2;
         !needs_page_images(document) && taken.try_emplace(name, scan).first->second != scan;
         ++number) {
      name = fmt::format("{}-{}{}", own.stem().string(), number, own.extension().string());
    }
    image_names_.push_back(name);
  }
}

std::vector<Output> Destination::outputs() const {
  const data::OutputKind kind = record_format(format_) && !is_folder_
                                    ? records_kind()
                                    : kind_with_extension(extension_of(format_));
  std::vector<Output> outputs;
  if (!is_folder_) outputs.push_back({{job_.output, kind, 0, job_.resume, job_.reading.log}, {}});
  for (const Document& document : documents_) {
    for (std::size_t i = 0; i < std::max<std::size_t>(1, document.pages); ++i) {
      if (is_folder_ && (i == 0 || is_xml())) {
        const std::uint64_t source = data::source_in(job_.output, document.path);
        outputs.push_back(
            {{file({&document, i}), kind, source, job_.resume, job_.reading.log}, {}});
      }
      outputs.back().pages.push_back({&document, i});
    }
  }
  return outputs;
}

void Destination::protect_inputs(const Output& output) const {
  const auto check = [&](const fs::path& file) {
    if (file.empty() || data::is_stream(file)) return;
    const fs::path real = real_path(file);
    if (inputs_.contains(real))
      throw InputError(file.string() + ": the output would replace one of the inputs",
                       "choose another folder");
    if (transcriptions_.contains(real) && !data::is_unedited(file)) {
      throw InputError(
          file.string() + ": the output would replace the transcription of one of the inputs",
          "choose another folder");
    }
  };
  check(output.file.path);
  for (const model::PageOfDocument& page : output.pages) {
    if (page.document->pages == 0) continue;
    check(image(page));
    check(picture(page));
  }
}

void Destination::create_folders() const {
  if (is_folder_) data::create_folder(job_.output);
  if (job_.picture.empty()) return;
  data::has_extension(job_.picture, {".png"}) ? data::check_output_place(job_.picture)
                                              : data::create_folder(job_.picture);
}

void Destination::remove_lost_pages() const {
  if (!is_folder_ || !is_xml()) return;
  for (std::size_t i = 0; i < documents_.size(); ++i) {
    const Document& document = documents_[i];
    if (document.pages == 0) continue;
    const auto remove = [&](const std::string& stem) {
      const fs::path xml = fs::path(job_.output) / (stem + ".xml");
      const auto is_its_own = [&](const fs::path& file) {
        return data::read_receipt(file).value_or(data::Receipt()).source ==
               data::source_in(job_.output, document.path);
      };
      if (!is_its_own(xml)) return false;
      if (fs::exists(xml) && !data::is_unedited(xml)) {
        job_.reading.log.warn("{} is of a page that {} no longer has; it was edited, so it is left",
                              xml.string(), document.path);
        return true;
      }
      for (const fs::path& file : {fs::path(xml).replace_extension(".png"), xml}) {
        if (is_its_own(file) && data::is_unedited(file)) fs::remove(file);
        if (!fs::exists(file)) fs::remove(data::receipt_path(file));
      }
      job_.reading.log.info("removed {}, since {} no longer has that page", xml.string(),
                            document.path);
      return true;
    };
    if (document.pages > 1) remove(stems_[i]);
    for (std::size_t number = document.pages > 1 ? document.pages + 1 : 1;
         remove(fmt::format("{}.{:04}", stems_[i], number));)
      ++number;
  }
}

std::string Destination::stem(const model::PageOfDocument& page, bool numbered) const {
  const std::string& stem = stems_[page.document - documents_.data()];
  return numbered && page.document->pages > 1 ? fmt::format("{}.{:04}", stem, page.index + 1)
                                              : stem;
}

fs::path Destination::file(const model::PageOfDocument& page) const {
  if (!is_folder_) return job_.output;
  return fs::path(job_.output) / (stem(page, /*numbered=*/is_xml()) + extension_of(format_));
}

std::string Destination::scan_name(const model::PageOfDocument& page) const {
  const Document& document = *page.document;
  if (!is_folder_ && !is_file_) return document.scan;
  if (!is_xml()) return fs::proximate(document.scan, fs::absolute(file(page)).parent_path());
  return needs_page_images(document) ? file(page).stem().string() + ".png"
                                     : image_names_[page.document - documents_.data()];
}

fs::path Destination::image(const model::PageOfDocument& page) const {
  if (image_names_.empty()) return {};
  const fs::path path = file(page).replace_filename(scan_name(page));
  std::error_code error;
  return fs::equivalent(path, page.document->scan, error) && !needs_page_images(*page.document)
             ? fs::path()
             : path;
}

fs::path Destination::picture(const model::PageOfDocument& page) const {
  if (job_.picture.empty() || data::has_extension(job_.picture, {".png"})) return job_.picture;
  return fs::path(job_.picture) / (stem(page, /*numbered=*/true) + ".lines.png");
}

}  // namespace crnn::app
