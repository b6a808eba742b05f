#pragma once

#include <functional>

#include "data/sources/listing.h"
#include "data/text/charset.h"
#include "data/text/text_settings.h"

namespace crnn::data {

/// The narrowest image on which a network gives this many frames.
using WidthForFrames = std::function<int(int)>;

/// One for each character, and one for the blank between two equal neighbours.
int frames_needed(TextView label);

/// Of any label. `data.max_label_length` is a lower one for training.
inline constexpr std::size_t kMaxLabelLength = 1'000'000;

/// Puts every label in the model's form, and rejects those that are empty, span lines or are over
/// kMaxLabelLength.
void canonicalize_labels(Listing& listing, const TextSettings& settings);

void reject_long_labels(Listing& listing, std::size_t max_length);

/// A label needs its own characters, and those that display order makes of them by mirroring.
void reject_outside_charset(Listing& listing, const Charset& charset, Direction direction);

/// Rejects inspected samples whose image gives too few frames for the label.
void reject_narrow_images(Listing& listing, const WidthForFrames& width_for_frames);

}  // namespace crnn::data
