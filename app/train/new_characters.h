#pragma once

#include "app/runtime/compute.h"
#include "data/batching/sampler.h"
#include "model/model.h"

namespace crnn {

/// Moves each `added` character's row of the head next to those of the characters that the model
/// reads in its place, on some of `draws`. It is then a few steps from being learnt, and is still
/// never predicted.
void place_new_characters(Model& model, TextView added, std::span<const Draw> draws,
                          const Compute& compute);

}  // namespace crnn
