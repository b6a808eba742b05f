#pragma once

#include <span>

#include "ctc/decode/automaton.h"
#include "model/model.h"

namespace crnn::model {

/// Compiles a regular expression that the whole of a line must match. docs/reference/decoding.md
/// has the syntax. Throws InputError, without the option's name.
///
/// The search needs the automaton itself, which the usual libraries keep hidden.
ctc::Automaton compile_pattern(TextView pattern, const ModelSpec& spec,
                               std::span<const int> blocked_classes);

}  // namespace crnn::model
