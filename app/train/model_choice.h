#pragma once

#include <functional>
#include <span>

#include "app/config/config.h"
#include "app/predict/open_model.h"

namespace crnn {

/// The network, preprocessing and text settings of a run: the base's if there is one, else the
/// preset's, then the config's own keys. The charset and an `auto` direction wait for the labels.
ModelSpec choose_spec(const Config& config, const ModelSpec* base);

/// `base` is null if there is none or its charset is unknown. `used` is the labels' characters.
Charset choose_charset(const Config& config, const Charset* base, const Text& used);

/// Refines the rows of the characters that a head has gained.
using PlaceCharacters = std::function<void(Model&, TextView)>;

/// The weights that training starts from: fresh ones with their scaffold, or the base's with a head
/// for `spec`'s charset. Logs what became of the head.
/// The weights of `base`, which may be null, are moved out of it.
Weights starting_weights(const Config& config, const ModelSpec& spec, OpenedModel* base,
                         std::span<const double> class_counts, const PlaceCharacters& place);

}  // namespace crnn
