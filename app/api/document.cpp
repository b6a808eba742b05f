#include "app/api/document.h"

#include <fmt/format.h>

#include "app/api/images.h"
#include "data/image/codecs/encode.h"
#include "data/image/color.h"
#include "data/page/formats/scan_file.h"
#include "data/text/strings.h"

namespace crnn::app::api {

Document::Document(const crnn_image& given) {
  if (given.data == nullptr) throw InputError(name_ + ": its data is null");
  if (given.format == CRNN_PATH) {
    name_ = static_cast<const char*>(given.data);
    if (data::has_extension(name_, {".xml"}))
      throw InputError(name_ + ": the library reads images and PDFs",
                       "for ALTO and PAGE, use crnn predict");
    open(name_);
  } else if (given.format == CRNN_ENCODED) {
    open(
        memory_.emplace(std::string_view(static_cast<const char*>(given.data), given.size)).path());
  } else {
    scan_ = load_image(given, given.format == CRNN_GREY ? 1 : 3, name_);
  }
}

void Document::open(const std::string& path) const try {
  file_ = data::open_scans(path);
} catch (const InputError& error) {
  throw renamed(error);
}

InputError Document::renamed(const InputError& error) const {
  std::string message = error.what();
  if (memory_ && message.starts_with(memory_->path()))
    message.replace(0, memory_->path().size(), name_);
  return InputError(message);
}

const data::Document& Document::file() const {
  std::call_once(encoded_, [&] {
    if (scan_) open(memory_.emplace(data::encode_png(scan_->pixels, {}, scan_->resolution)).path());
  });
  return file_.value();
}

data::ScannedPage Document::load(std::size_t index, int channels) const {
  if (index >= pages())
    throw InputError(
        fmt::format("{}: there is no page {}, since it has {}", name_, index + 1, pages()));
  if (scan_) {
    return {data::with_channels(scan_->pixels, channels),
            {.source = name_,
             .scan = name_,
             .size = scan_->pixels.size(),
             .resolution = scan_->resolution,
             .fingerprint = data::fingerprint_of(data::with_channels(scan_->pixels, 1))}};
  }
  try {
    data::ScannedPage scanned = data::load_scan_of({.source = name_}, file(), index, channels);
    scanned.page.scan = name_;
    return scanned;
  } catch (const InputError& error) {
    throw renamed(error);
  }
}

data::ScannedPage PageWithDocument::load(int channels) const {
  data::ScannedPage now = document->load(page.number - 1, channels);
  if (now.page.fingerprint == page.fingerprint) return now;
  throw InputError(page.place() + ": the image has changed since it was read", "read it again");
}

}  // namespace crnn::app::api
