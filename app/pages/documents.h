#pragma once

#include <string>
#include <vector>

#include "data/page/document.h"
#include "data/sources/corrections.h"

namespace crnn::app {

/// Whether lines come from ALTO and PAGE files where there are any, or are always found anew.
enum class LineOrigin { given, found };

/// The files that the arguments stand for, in order. With `pages`, a folder gives its PDF, ALTO and
/// PAGE files too, and not the images that those describe. Throws InputError.
std::vector<data::Document> list_documents(const std::vector<std::string>& arguments, bool pages);

/// The files' names without their extensions, made distinct by a number where two are alike.
std::vector<std::string> distinct_stems(const std::vector<data::Document>& documents);

/// What a file beside the document says that it holds, as NAME.gt.txt or NAME.txt.
std::optional<std::string> find_transcription(const data::Document& document);

/// For each line of an XML file, its acceptance or rejection in a review, or null. Logs how many.
std::vector<const data::Correction*> corrections_on(const data::Page& page,
                                                    const data::Document& document,
                                                    const data::Corrections& corrections);

}  // namespace crnn::app
