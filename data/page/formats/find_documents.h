#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/page/document.h"
#include "data/system/log.h"

namespace crnn::data {

/// Lists the files that the arguments name or contain, in order. With `pages`, a folder also gives
/// its PDF, ALTO and PAGE files, and leaves out the images that the XML files describe. Throws
/// InputError.
std::vector<Document> list_documents(const std::vector<std::string>& arguments, bool pages,
                                     const Log& log);

/// The files' names without their extensions, made distinct by a number where two are alike.
std::vector<std::string> distinct_stems(const std::vector<Document>& documents, const Log& log);

/// The path of the document's transcription, NAME.gt.txt or NAME.txt beside it, if there is one.
std::optional<std::string> find_transcription(const Document& document);

}  // namespace crnn::data
