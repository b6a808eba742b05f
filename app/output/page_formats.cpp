#include "app/output/page_formats.h"

#include <filesystem>

#include <fmt/format.h>

#include "app/output/page_records.h"
#include "data/page/formats/alto.h"
#include "data/page/formats/hocr.h"
#include "data/page/formats/page_xml.h"
#include "data/page/formats/pdf.h"
#include "data/page/formats/text.h"
#include "data/text/strings.h"

namespace crnn::app {

std::optional<RecordFormat> record_format(PageFormat format) {
  return data::enum_named<RecordFormat>(data::name_of(format));
}

std::string extension_of(PageFormat format) {
  const bool is_xml = format == PageFormat::alto || format == PageFormat::page;
  return is_xml ? ".xml" : fmt::format(".{}", data::name_of(format));
}

std::optional<PageFormat> format_by_extension(const std::string& file) {
  const std::string extension = data::ascii_lower(std::filesystem::path(file).extension().string());
  if (extension == ".xml") return PageFormat::alto;
  return data::enum_named<PageFormat>(extension.empty() ? "" : extension.substr(1));
}

data::OpenWriter writer_for(PageFormat format) {
  switch (format) {
    case PageFormat::tsv:
      return open_tsv_writer;
    case PageFormat::csv:
      return open_csv_writer;
    case PageFormat::jsonl:
      return open_jsonl_writer;
    case PageFormat::txt:
      return data::open_text_writer;
    case PageFormat::alto:
      return data::open_alto_writer;
    case PageFormat::page:
      return data::open_page_xml_writer;
    case PageFormat::hocr:
      return data::open_hocr_writer;
    case PageFormat::pdf:
      break;
  }
  return data::pdf_module().open_writer;
}

}  // namespace crnn::app
