#pragma once

#include "data/sources/listing.h"
#include "model/evaluate/evaluate.h"

namespace crnn::model {

struct LabelledEvaluation {
  Evaluation evaluation;
  data::Sources sources;
  std::deque<data::Rejection> rejected;
};

/// Scores a reader on the labelled lines at `path`, in any layout. Throws InputError.
LabelledEvaluation evaluate_labelled_lines(const std::string& path,
                                           const data::ListingOptions& options,
                                           const Reader& reader, const Compute& compute);

}  // namespace crnn::model
