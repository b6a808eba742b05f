#include "app/pages/predict_pages.h"

#include <algorithm>
#include <iostream>
#include <sstream>

#include <fmt/format.h>
#include <unistd.h>

#include "app/output/finished_records.h"
#include "app/output/record_file.h"
#include "app/pages/page_outputs.h"
#include "app/report/page_picture.h"
#include "data/image/codecs/encode.h"
#include "data/page/formats/find_documents.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/output_file.h"
#include "data/text/strings.h"
#include "model/distributed/gather.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

using data::Document;

PageFormat choose_format(const PageJob& job, const std::vector<Document>& documents) {
  if (job.format) return *job.format;
  const PageFormat format = format_by_extension(job.output).value_or(PageFormat::txt);
  const bool is_page_xml = !documents.empty() && documents[0].kind == Document::Kind::page_xml;
  return format == PageFormat::alto && is_page_xml ? PageFormat::page : format;
}

/// Where each document goes: into files of its own, or with the others into one stream.
class Destination {
 public:
  Destination(const PageJob& job, const std::vector<Document>& documents)
      : job_(job), documents_(documents), format_(choose_format(job, documents)) {
    std::error_code error;
    const bool is_folder = job.output.ends_with('/') || fs::is_directory(job.output, error);
    const bool is_file = !is_folder && (record_format(format_) || fs::is_other(job.output, error) ||
                                        data::has_extension(job.output, {extension_of(format_)}));
    in_folder_ = !job.output.empty() && !is_file;
    in_stream_ = job.output.empty() ||
                 (is_file && (record_format(format_) || fs::is_other(job.output, error)));
    if (in_folder_ || !job.picture.empty()) stems_ = data::distinct_stems(documents, job.log);

    std::size_t pages = 0;
    for (const Document& document : documents) pages += document.pages;
    const bool joins = in_stream_ && (record_format(format_) || format_ == PageFormat::txt);
    if (!in_folder_ && !joins && (format_ == PageFormat::page ? pages : documents.size()) > 1) {
      throw InputError(fmt::format("this would be several {} files", data::name_of(format_)),
                       "give -o a folder for them");
    }
    if (job.output.empty() && format_ == PageFormat::pdf && isatty(STDOUT_FILENO) != 0) {
      throw InputError("a PDF is not for a terminal", "give -o a file or a folder");
    }
    one_picture_ = data::has_extension(job.picture, {".png"});
    if (one_picture_ && pages > 1) {
      throw InputError("there are several pages to draw", "give --picture a folder for them");
    }
    const ProtectedFiles inputs(documents, job.other_inputs);
    inputs.check(job.output);
    for (std::size_t i = 0; i < documents.size(); ++i) {
      for (std::size_t page = 1; page <= documents[i].pages; ++page) {
        if (in_folder_) inputs.check(file(i, page));
        if (!job.picture.empty()) inputs.check(picture(i, page));
      }
    }
    if (!in_folder_ && !in_stream_) data::check_output_place(job.output);
    if (one_picture_) data::check_output_place(job.picture);
    if (in_folder_) data::create_folder(job.output);
    if (!job.picture.empty() && !one_picture_) data::create_folder(job.picture);
  }

  PageFormat format() const { return format_; }
  bool in_stream() const { return in_stream_; }

  /// A PAGE file holds one page, so in that format each page gets its own file.
  fs::path file(std::size_t document, std::size_t page) const {
    if (!in_folder_) return job_.output;
    return fs::path(job_.output) /
           (name(document, format_ == PageFormat::page ? page : 0) + extension_of(format_));
  }

  fs::path picture(std::size_t document, std::size_t page) const {
    if (one_picture_) return job_.picture;
    return fs::path(job_.picture) / (name(document, page) + ".lines.png");
  }

 private:
  std::string name(std::size_t document, std::size_t page) const {
    const bool numbered = page > 0 && documents_[document].pages > 1;
    return numbered ? fmt::format("{}.{:04}", stems_[document], page) : stems_[document];
  }

  const PageJob& job_;
  const std::vector<Document>& documents_;
  PageFormat format_;
  bool in_folder_ = false;
  bool in_stream_ = false;
  bool one_picture_ = false;
  std::vector<std::string> stems_;
};

/// Reads the next document from `pages`, and writes it to `stream` or to its own files. Returns the
/// error message, or an empty string.
std::string write_document(const PageJob& job, const Destination& destination,
                           const Document& document, std::size_t index, model::PageStream& pages,
                           std::ostream& stream) {
  const PageFormat format = destination.format();
  std::optional<PendingFile> file;
  std::unique_ptr<data::PageWriter> writer;
  const auto open = [&](const data::Page& page) {
    std::string scan = document.scan;
    if (!destination.in_stream()) {
      const fs::path path = destination.file(index, page.number);
      file.emplace(path, job.log);
      if (const auto records = record_format(format)) file->out() << header_record(*records);
      scan = fs::proximate(scan, fs::absolute(path).parent_path());
    }
    writer = writer_for(format, document,
                        page.lines_were_found)({document, file ? file->out() : stream, scan});
  };
  return pages.read_next([&](const model::ReadPage& read) {
    const data::Page& page = read.page;
    if (!writer) open(page);
    writer->add(page);
    if (!job.picture.empty()) {
      PendingFile picture(destination.picture(index, page.number), job.log);
      picture.out() << data::encode_png(draw_lines(read));
      picture.commit();
    }
    if (format != PageFormat::page && std::cmp_less(page.number, document.pages)) return;
    std::exchange(writer, {})->finish();
    if (file) file->commit();
  });
}

/// Opens the one output that takes all documents. On resuming, `finished` is set to the documents
/// that it already holds.
RecordFile open_stream(const PageJob& job, PageFormat format,
                       const std::vector<Document>& documents, Finished& finished) {
  if (job.resume && format != PageFormat::jsonl) {
    throw InputError("pages can be resumed in one file only as jsonl",
                     "use --format jsonl, or give -o a folder, with a / at its end");
  }
  const RecordFile::FindFinished find_finished = [&](std::istream& records) {
    finished = finished_documents(records, job.output, documents);
    return finished.bytes;
  };
  return {{record_format(format), job.output, job.other_inputs, job.log},
          job.resume ? find_finished : nullptr};
}

}  // namespace

int predict_pages(const PageJob& job, const model::Reader& reader, const model::Compute& compute) {
  model::Ranks& ranks = *compute.ranks;
  const std::vector<Document> documents =
      data::list_documents(job.inputs, job.images_are_pages, job.log);
  const Destination destination(job, documents);
  const PageFormat format = destination.format();
  // Fails early if this build lacks the format's writer.
  if (!documents.empty()) writer_for(format, documents.front(), false);
  const std::optional<RecordFormat> records = record_format(format);

  std::vector<std::size_t> due;
  std::optional<RecordFile> stream;
  Finished finished;
  if (ranks.leads()) {
    if (destination.in_stream()) stream = open_stream(job, format, documents, finished);
    for (std::size_t i = finished.inputs; i < documents.size(); ++i) {
      const bool may_be_done = job.resume && !destination.in_stream() && documents[i].pages > 0;
      if (!may_be_done || !fs::exists(destination.file(i, documents[i].pages))) due.push_back(i);
    }
    if (job.resume)
      job.log.info("going on after {} finished inputs", documents.size() - due.size());
  }
  due = model::gather(ranks, due).front();

  std::vector<const Document*> shard;
  for (std::size_t i = ranks.rank(); i < due.size(); i += ranks.size()) {
    shard.push_back(&documents[due[i]]);
  }
  model::PageStream pages(shard, reader, {job.lines, compute.threads, job.log, job.progress});
  std::size_t failures = finished.failures;
  for (std::size_t round = 0; round < due.size(); round += ranks.size()) {
    std::ostringstream text;
    if (const std::size_t i = round + ranks.rank(); i < due.size()) {
      const Document& document = documents[due[i]];
      if (format == PageFormat::txt && i > 0) text << '\f';
      const std::string error = write_document(job, destination, document, due[i], pages, text);
      failures += error.empty() ? 0 : 1;
      if (!error.empty()) text.str(records ? error_record(*records, document.path, error) : "");
    }
    if (!destination.in_stream()) continue;
    for (std::string& part : model::gather(ranks, std::move(text).str())) {
      if (!ranks.leads()) break;
      // A terminal would show a form feed as a question mark.
      if (job.output.empty() && isatty(STDOUT_FILENO) != 0) std::ranges::replace(part, '\f', '\n');
      stream->write(part);
    }
  }
  for (const std::size_t count : model::gather(ranks, std::exchange(failures, 0)))
    failures += count;
  if (failures == 0 || !ranks.leads()) return 0;
  job.log.error("{} input(s) could not be read", failures);
  return 1;
}

}  // namespace crnn::app
