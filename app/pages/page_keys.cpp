#include "app/pages/page_keys.h"

#include <fmt/format.h>

#include "data/page/formats/open_document.h"
#include "data/system/file.h"

namespace crnn::app {

std::uint64_t PageKeys::of_files(const data::Document& document) const {
  const std::lock_guard lock(mutex_);
  if (const auto found = files_.find(&document); found != files_.end()) return found->second;
  const std::uint64_t own = data::fingerprint_of_file(document.path);
  const std::uint64_t scan =
      document.scan == document.path ? 0 : data::fingerprint_of_file(document.scan);
  document.require_unchanged();
  // PAGE has the date of its input.
  const std::int64_t date =
      destination_.format() == PageFormat::page ? document.path_stamp.modified / 1'000'000'000 : 0;
  return files_[&document] = data::fingerprint(
             fmt::format("{} {} {} {}\n{}", own, scan, date, document.path, document.scan));
}

std::uint64_t PageKeys::of(const model::PageOfDocument& page, const data::Page& read) const {
  return data::Random{job_.settings,
                      static_cast<std::uint64_t>(destination_.format()),
                      of_files(*page.document),
                      page.index,
                      labels_.fingerprint_for(read),
                      data::fingerprint(destination_.scan_name(page))}
      .next();
}

std::uint64_t PageKeys::of(const model::PageOfDocument& page) const try {
  if (page.document->pages == 0) return 0;
  return of(page, labels_.has_corrections() ? data::load_page(*page.document, page.index, 1).page
                                            : data::Page());
} catch (const InputError&) {
  return 0;
}

}  // namespace crnn::app
