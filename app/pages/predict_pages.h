#pragma once

#include "app/pages/page_job.h"
#include "model/distributed/ranks.h"
#include "model/read/reader.h"

namespace crnn::app {

/// The ranks read the pages in turn, and the leader writes them. Gives the exit code. Throws
/// InputError before any work.
int predict_pages(const PageJob& job, const model::Reader& reader, model::Ranks& ranks);

}  // namespace crnn::app
