#pragma once

#include <span>
#include <vector>

#include "data/text/unicode.h"

// What the other labels of a data set say about an edit of one of them.

namespace crnn::model {

/// One character of a label that is replaced, removed or added.
struct LabelEdit {
  std::size_t position = 0;
  char32_t removed = 0;  ///< 0 for an insertion.
  char32_t added = 0;    ///< 0 for a deletion.
  double gain = 0;       ///< How much likelier the label is after it, in nats.

  Text applied_to(Text label) const;
};

struct EditedLabel {
  Text label;
  std::vector<LabelEdit> edits;
};

/// Adds two kinds of evidence to each edit's gain, which a recogniser gave.
///
/// A recogniser has partly learnt a wrong label by heart, so its own gain is small. But an n-gram
/// model of the other labels has never seen that label. And an edit that the recogniser wants in
/// many lines is its own confusion, whereas a slip of the hand is rare.
void weigh_by_other_labels(std::span<EditedLabel> lines, int threads);

}  // namespace crnn::model
