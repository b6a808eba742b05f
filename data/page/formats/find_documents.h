#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/page/document.h"
#include "data/system/log.h"

namespace crnn::data {

/// The files that the arguments stand for, in order. With `pages`, a folder gives its PDF, ALTO and
/// PAGE files too, and not the images that those describe. Throws InputError.
std::vector<Document> list_documents(const std::vector<std::string>& arguments, bool pages,
                                     const Log& log);

/// The files' names without their extensions, made distinct by a number where two are alike.
std::vector<std::string> distinct_stems(const std::vector<Document>& documents, const Log& log);

/// What a file beside the document says that it holds, as NAME.gt.txt or NAME.txt.
std::optional<std::string> find_transcription(const Document& document);

}  // namespace crnn::data
