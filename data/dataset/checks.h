#pragma once

#include <functional>

#include "data/sources/listing.h"
#include "data/text/charset.h"
#include "data/text/text_settings.h"

namespace crnn::data {

/// Returns the least image width for which the network outputs the given number of frames.
using WidthForFrames = std::function<int(int)>;

/// The fewest CTC frames that can spell `label`: one for each character, and one for the blank
/// between repeated characters.
int frames_needed(TextView label);

/// The limit on the length of any label. `data.max_label_length` sets a lower one for training.
inline constexpr std::size_t kMaxLabelLength = 1'000'000;

/// Puts every label in the model's form, and rejects those that are empty, span lines or are over
/// kMaxLabelLength.
void canonicalize_labels(Listing& listing, const TextSettings& settings);

void reject_long_labels(Listing& listing, std::size_t max_length);

/// Rejects labels with a character outside the charset. The mirrored brackets that display order
/// produces must be in it too.
void reject_outside_charset(Listing& listing, const Charset& charset, Direction direction);

/// Rejects inspected samples whose image gives too few frames for the label.
void reject_narrow_images(Listing& listing, const WidthForFrames& width_for_frames);

}  // namespace crnn::data
