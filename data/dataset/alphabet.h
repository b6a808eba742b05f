#pragma once

#include "data/dataset/dataset.h"

// What the labels' characters say about a model's charset and direction.

namespace crnn::data {

/// Returns every character of the labels and words, in code-point order. That includes the mirrored
/// brackets that display order produces.
Text characters_used(const DataEntries& entries, Direction direction);

/// Rejects the samples, and leaves out the words, that have a character outside `charset`.
void keep_spellable(DataEntries& entries, const Charset& charset, Direction direction,
                    const Log& log);

/// Sets `direction` from the labels if it is `free` (the user did not set it), and warns about
/// labels that do not suit the direction.
void choose_direction(const DataEntries& entries, bool free, Direction& direction, const Log& log);

/// Turns `one_script` off if the labels' words mix scripts on purpose.
void choose_one_script(const DataEntries& entries, bool& one_script, const Log& log);

/// Warns of characters in `labels` that are outside the model's charset, and so count as errors.
void warn_of_unspellable_labels(Listing labels, const Charset& charset, const Log& log);

}  // namespace crnn::data
