#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "data/sources/listing.h"
#include "model/page/finder/line_finder.h"
#include "model/read/reader.h"

namespace crnn::app {

struct CutJob {
  std::vector<std::string> inputs;
  std::filesystem::path out;
  data::ListingOptions options;
  int threads = 1;
  data::OnProgress progress;
  std::shared_ptr<const model::LineFinder> finder;
};

/// Writes the lines of some pages as images into the new folder `out`. A line gets a label if its
/// XML file has one, or if `reader`'s prediction aligns reliably with the page's transcription.
/// Returns the number of inputs that could not be read. Throws InputError.
std::size_t cut_pages(const CutJob& job, const model::Reader& reader);

/// The same for a folder that may exist. The pages that it lacks are cut into a new folder inside
/// it. Returns the fingerprints of the pages that the inputs have now.
std::set<std::uint64_t> cut_new_pages(const CutJob& job, const model::Reader& reader);

}  // namespace crnn::app
