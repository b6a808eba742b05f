#pragma once

#include "model/model.h"

namespace crnn::model {

struct HeadChange {
  Text kept;
  Text added;
  Text dropped;
};

/// Gives the model another charset, matching the head's rows by character.
///
/// The blank, and characters that are in both charsets, keep their rows bit for bit. A new
/// character gets the mean of those rows with a lower bias. Its logit is then below the best kept
/// one on every frame, so adding characters changes no prediction until they are trained.
HeadChange resize_head(Model& model, const data::Charset& charset);

/// Sets a row of the head to the mean of the rows `others`, with a lower bias, so that one of those
/// always has a higher logit.
void start_row_from(Model& model, int row, std::span<const int> others);

}  // namespace crnn::model
