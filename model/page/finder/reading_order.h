#pragma once

#include <span>
#include <vector>

#include "data/page/line_band.h"
#include "data/text/names.h"
#include "data/text/text_settings.h"

namespace crnn::model {

enum class ReadingOrder {
  automatic,  ///< Prose goes down each column, and tables and receipts go row by row.
  rows,
  columns
};

constexpr auto enum_names(ReadingOrder) {
  return data::names("auto", "rows", "columns");
}

/// Groups the lines into blocks, and orders both. Lines that are turned otherwise than the page's
/// main text, which is by `turns` quarters, come last, and so do those of a facing page.
std::vector<std::vector<std::size_t>> blocks_in_reading_order(std::span<const data::LineBand> bands,
                                                              data::Size page, int turns,
                                                              data::Direction direction,
                                                              ReadingOrder order);

}  // namespace crnn::model
