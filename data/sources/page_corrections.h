#pragma once

#include "data/page/document.h"
#include "data/page/page.h"
#include "data/sources/corrections.h"

namespace crnn::data {

/// For each line of an XML file, its acceptance or rejection in a review, or null. Logs how many.
std::vector<const Correction*> corrections_on(const Page& page, const Document& document,
                                              const Corrections& corrections, const Log& log);

}  // namespace crnn::data
