#pragma once

#include "model/model.h"
#include "model/train/options.h"

namespace crnn::model {

/// Replaces `auto` and `none` in init.from. `auto` is the built-in base, unless the options ask for
/// a network of another shape. A resumed run keeps its `saved_start`.
TrainingOptions with_start_chosen(TrainingOptions options,
                                  const std::optional<std::string>& saved_start = {});

bool starts_from_built_in_base(const TrainingOptions& options);

/// The network, preprocessing and text settings of a run. They start from the base model's if there
/// is one, or else the preset's, and the config's own keys override them. The charset and an `auto`
/// direction are chosen later, from the labels.
ModelSpec choose_spec(const TrainingOptions& options, const ModelSpec* base, const Log& log);

/// `base` is null if there is none or its charset is unknown. `used` is the labels' characters.
data::Charset choose_charset(const TrainingOptions& options, const data::Charset* base,
                             const Text& used);

/// How the base model's head is adapted to the charset, with `auto` resolved.
HeadMode head_mode(const TrainingOptions& options);

}  // namespace crnn::model
