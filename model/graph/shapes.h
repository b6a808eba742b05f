#pragma once

#include "model/graph/network.h"

namespace crnn::model {

/// The size of an image's feature map, whose width is the number of frames. It is empty if the
/// image is too small, or if the two inputs of a Sum would differ in size.
Extent feature_extent(const Network& network, Extent image);

/// The smallest image that gives a frame.
Extent smallest_image(const Network& network);

/// The narrowest image that gives `frames` frames.
int width_for_frames(const Network& network, int frames);

/// The distance between two frames, in input pixels.
int frame_stride(const Network& network);

/// The width of a frame's receptive field in the convolutions, in input pixels.
int receptive_width(const Network& network);

}  // namespace crnn::model
