#pragma once

#include "app/config/config.h"
#include "model/model.h"

namespace crnn::app {

/// The network, preprocessing and text settings of a run: the base's if there is one, else the
/// preset's, then the config's own keys. The charset and an `auto` direction wait for the labels.
model::ModelSpec choose_spec(const Config& config, const model::ModelSpec* base);

/// `base` is null if there is none or its charset is unknown. `used` is the labels' characters.
data::Charset choose_charset(const Config& config, const data::Charset* base, const Text& used);

/// What becomes of a base's head, with `auto` settled.
HeadMode head_mode(const Config& config);

}  // namespace crnn::app
