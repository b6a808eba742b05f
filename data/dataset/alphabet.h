#pragma once

#include "data/dataset/dataset.h"

// What the labels' characters say about a model's charset and direction.

namespace crnn::data {

/// In code-point order, with those that display order makes by mirroring.
Text characters_used(const DataEntries& entries, Direction direction);

/// Rejects the samples, and leaves out the words, that have a character outside `charset`.
void keep_spellable(DataEntries& entries, const Charset& charset, Direction direction,
                    const Log& log);

/// Takes the direction from the labels if it is `free`, and warns where they do not suit it.
void settle_direction(const DataEntries& entries, bool free, Direction& direction, const Log& log);

/// Turns `one_script` off if the labels' words mix scripts on purpose.
void settle_one_script(const DataEntries& entries, bool& one_script, const Log& log);

/// Warns of the characters in `labels` that a model cannot give, which count as errors.
void warn_of_unspellable_labels(Listing labels, const Charset& charset, const Log& log);

}  // namespace crnn::data
