#pragma once

#include "model/graph/network.h"

namespace crnn::model {

/// The size of the features of an image, whose width is the number of frames. It is empty if the
/// image is too small, or gives a Sum two different sizes.
Extent feature_extent(const Network& network, Extent image);

/// The smallest image that gives a frame.
Extent smallest_image(const Network& network);

/// The narrowest image that gives `frames` frames.
int width_for_frames(const Network& network, int frames);

/// The pixels from one frame to the next.
int frame_stride(const Network& network);

/// The pixels across the line that a frame depends on.
int receptive_width(const Network& network);

}  // namespace crnn::model
