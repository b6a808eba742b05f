#pragma once

#include "ctc/decode/ngram.h"
#include "data/text/text_settings.h"

// A character n-gram model as an ARPA file. docs/reference/decoding.md describes it.

namespace crnn::model {

/// `text` holds the settings that the n-gram model's training text was prepared with.
std::string encode_arpa(const ctc::NgramModel& model, const data::TextSettings& text);

/// Throws InputError, also if the file says that it was made for other text settings.
ctc::NgramModel parse_arpa(std::string_view content, const std::string& source,
                           const data::TextSettings& text);

}  // namespace crnn::model
