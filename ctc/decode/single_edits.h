#pragma once

#include <vector>

#include "ctc/decode/frames.h"

// The probabilities of all the texts that are one edit away from a label.

namespace crnn::ctc {

/// A substitution if it both removes and adds, and otherwise a deletion or an insertion.
struct SingleEdit {
  int position = 0;
  bool removes = false;  ///< Whether the label at `position` goes.
  int added = 0;         ///< The class that is put at `position`, or 0 for none.
};

/// One edit for each other text that is reached by removing a label or adding one of `classes`.
std::vector<SingleEdit> single_edits(std::span<const int> labels, std::span<const int> classes);

/// The probability of `labels` after each edit, or 0 where it is under about 1e-100.
///
/// All edits share the tables of the labels' prefixes and suffixes, so each takes one pass over the
/// frames. The tables take 32 bytes for each label and frame.
std::vector<double> probabilities_after(std::span<const SingleEdit> edits, const Frames& frames,
                                        std::span<const int> labels);

}  // namespace crnn::ctc
