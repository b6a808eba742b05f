#pragma once

#include "app/config/config.h"
#include "app/predict/open_model.h"

namespace crnn {

/// The network, preprocessing and text settings of a run: the base's if there is one, else the
/// preset's, then the config's own keys. The charset and an `auto` direction wait for the labels.
ModelSpec choose_spec(const Config& config, const ModelSpec* base);

/// `base` is null if there is none or its charset is unknown. `used` is the labels' characters.
Charset choose_charset(const Config& config, const Charset* base, const Text& used);

/// What becomes of a base's head, with `auto` settled.
HeadMode head_mode(const Config& config);

}  // namespace crnn
