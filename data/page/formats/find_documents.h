#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data/page/formats/open_document.h"

namespace crnn::data {

/// Lists the files that the arguments name or contain, in order, and those of a folder in natural
/// order. If images are pages, folders also give their PDF, ALTO and PAGE files, and each page only
/// once: through its XML file if it has one. A folder's files for which `is_output` holds are left
/// out. Throws InputError.
std::vector<Document> list_documents(const std::vector<std::string>& arguments,
                                     const DocumentOptions& options,
                                     const std::function<bool(const std::string&)>& is_output = {});

/// The files' names without their extensions, made distinct by a number where two are alike.
std::vector<std::string> distinct_stems(const std::vector<Document>& documents, const Log& log);

/// The path of the document's transcription, NAME.gt.txt or NAME.txt beside it, if there is one.
std::optional<std::string> find_transcription(const Document& document);

}  // namespace crnn::data
