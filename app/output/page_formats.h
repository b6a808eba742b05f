#pragma once

#include <optional>

#include "app/output/records.h"
#include "data/page/formats/page_writer.h"

namespace crnn::app {

enum class PageFormat { tsv, csv, jsonl, txt, alto, page, hocr, pdf };

constexpr auto enum_names(PageFormat) {
  return data::names("tsv", "csv", "jsonl", "txt", "alto", "page", "hocr", "pdf");
}

/// The matching RecordFormat for tsv, csv and jsonl, and nothing for the other formats.
std::optional<RecordFormat> record_format(PageFormat format);
std::string extension_of(PageFormat format);

/// The format whose usual extension `file` has, if any. `.xml` gives ALTO.
std::optional<PageFormat> format_by_extension(const std::string& file);

data::OpenWriter writer_for(PageFormat format);

}  // namespace crnn::app
