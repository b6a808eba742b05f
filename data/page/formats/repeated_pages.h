#pragma once

#include <vector>

#include "data/page/document.h"
#include "data/system/log.h"

namespace crnn::data {

/// Drops what would give a page a second time among several folders' files: a file that two of them
/// hold, an image that an XML file describes, and one of two XML files for the same lines.
void drop_shared_pages(std::vector<Document>& documents, const Log& log);

/// Drops a folder's files that would give a page a second time: an image that an XML file
/// describes, one of two XML files for the same lines, and what `crnn` itself made from the others.
void keep_each_page_once(std::vector<Document>& documents, const Log& log);

}  // namespace crnn::data
