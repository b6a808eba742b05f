#include "app/pages/page_output.h"

#include <sstream>
#include <utility>

#include "app/output/saved_page.h"
#include "data/image/codecs/encode.h"
#include "data/image/color.h"
#include "data/page/formats/open_document.h"
#include "data/page/formats/rewrite/rewrite_xml.h"
#include "data/system/file.h"

namespace crnn::app {

namespace fs = std::filesystem;
namespace {

/// Whether a file of this format is its pages' results one after another.
bool is_joined(PageFormat format) {
  return format != PageFormat::hocr && format != PageFormat::pdf;
}

}  // namespace

std::string result_of(const model::PageOfDocument& source, const data::Page& page,
                      const PageJob& job, const Destination& destination) {
  if (!is_joined(destination.format())) return pack_page(page);
  const data::Document& document = *source.document;
  // ALTO or PAGE that keeps its format and its lines is updated, and not written anew.
  const bool keeps_format =
      !page.lines_were_found &&
      ((destination.format() == PageFormat::alto && document.kind == data::Document::Kind::alto) ||
       (destination.format() == PageFormat::page &&
        document.kind == data::Document::Kind::page_xml));
  const bool rewrites = keeps_format && !page.is_resegmented;
  if (keeps_format && !rewrites)
    job.reading.log.warn(
        "{}: its lines were changed in a review, so it is written anew, without its other markup",
        page.source);
  const data::OpenWriter open =
      rewrites ? data::open_xml_rewriter : writer_for(destination.format());
  // On standard output, XML that is rewritten has no better name for its image than its own.
  const bool keeps_name = rewrites && (job.output.empty() || data::is_stream(job.output));
  std::ostringstream out;
  const auto writer =
      open({document, out, keeps_name ? "" : destination.scan_name(source), job.reading.log});
  writer->add(page);
  writer->finish();
  return std::move(out).str();
}

void write_page_image(const model::PageOfDocument& page, const Destination& destination,
                      const Output& output) {
  const fs::path path = destination.image(page);
  const data::Document& document = *page.document;
  if (path.empty() || (!needs_page_images(document) && data::have_same_bytes(path, document.scan)))
    return;
  std::string bytes;
  if (needs_page_images(document)) {
    auto [pixels, resolution] = data::load_scan(document, page.index, 3);
    bytes = data::encode_png(data::without_unused_color(std::move(pixels)), {}, resolution);
  } else {
    bytes = data::read_file(document.scan);
    document.require_unchanged();
  }
  const auto is_the_same = [&](const fs::path& file) {
    return data::fingerprint_of_file(file) == data::fingerprint(bytes);
  };
  ResultFile image({path, {is_the_same}, output.file.source, /*resume=*/false, output.file.log});
  image.out() << bytes;
  image.commit(0);
}

PageOutput::PageOutput(const Output& output, const PageJob& job, const Destination& destination)
    : output_(output),
      job_(job),
      destination_(destination),
      file_(output.file),
      records_(record_format(destination.format())),
      takes_gaps_((records_ && !destination.is_folder()) ||
                  (destination.format() == PageFormat::txt && job.output.empty())) {
  if (records_) file_.out() << header_record(*records_);
}

void PageOutput::start_page(const model::PageOfDocument& page) {
  // The text writer separates the pages of one document, but does not know of others.
  const bool follows = page.index == 0 && page.document != output_.pages.front().document;
  if (follows && destination_.format() == PageFormat::txt) file_.out() << '\f';
}

void PageOutput::add(const model::PageOfDocument& page, const PageResult& result) {
  if (output_.pages.size() > 1 && !file_.saved().contains(result.key))
    file_.save(result.key, result.bytes);
  job_key_ = data::job_with(job_key_, result.key);
  if (job_key_ == 0 && !takes_gaps_) return file_.flush();
  start_page(page);
  if (is_joined(destination_.format())) {
    write_page_image(page, destination_, output_);
    file_.write_part(result.key, result.bytes);
  } else {
    const data::Document& document = *page.document;
    if (writer_ && page.index == 0) writer_->begin(document);
    if (!writer_) {
      writer_ =
          writer_for(destination_.format())({document, file_.out(), destination_.scan_name(page),
                                             job_.reading.log, job_.existing_text});
    }
    writer_->add(unpack_page(result.bytes));
  }
  file_.flush();
}

void PageOutput::fail(const model::PageOfDocument& page, const std::string& error) {
  job_key_ = 0;
  if (!takes_gaps_) return;
  start_page(page);
  if (!records_ && page.index > 0) file_.out() << '\f';
  const bool is_repeated = std::exchange(last_error_, error) == error && page.index > 0;
  if (records_ && !is_repeated) file_.out() << error_record(*records_, page.document->path, error);
}

void PageOutput::finish() {
  if (job_key_ != 0 || takes_gaps_) {
    if (writer_) writer_->finish();
    file_.commit(job_key_);
  } else if (output_.pages.size() > 1 && !job_.output.empty()) {
    job_.reading.log.error(
        "{} is not written, since it would lack pages\n  mend the input, and add --resume",
        output_.file.path.string());
  }
}

}  // namespace crnn::app
