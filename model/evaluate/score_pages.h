#pragma once

#include "data/sources/listing.h"
#include "data/text/metrics.h"
#include "model/distributed/ranks.h"
#include "model/evaluate/line_f1.h"
#include "model/page/page_stream.h"
#include "model/read/reader.h"

namespace crnn::model {

struct PageScores {
  data::Scores scores;  ///< Each file counts as one sample.
  LineCounts lines;     ///< Of the XML files whose lines were found anew.
  std::size_t without_text = 0;
  std::size_t unreadable = 0;
};

/// Scores each file's whole text against its ALTO, PAGE or plain transcription. Any run of white
/// space counts as one space. Throws InputError if there is nothing to score.
PageScores score_pages(const std::string& data, const data::ListingOptions& options,
                       const PageOptions& reading, const Reader& reader, Ranks& ranks);

}  // namespace crnn::model
