#pragma once

#include "data/page/formats/page_writer.h"

// Writers that give a record for each line of a page, as `predict` does for line images.

namespace crnn::app {

std::unique_ptr<data::PageWriter> open_tsv_writer(const data::WriterTarget& target);
std::unique_ptr<data::PageWriter> open_csv_writer(const data::WriterTarget& target);
std::unique_ptr<data::PageWriter> open_jsonl_writer(const data::WriterTarget& target);

}  // namespace crnn::app
