#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "data/page/document.h"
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
  bool hides_unsure_lines = true;
};

/// Writes the lines of some pages as images into the new folder `out`. A line gets a label if its
/// XML file has one, or if `reader`'s prediction aligns reliably with the page's transcription.
/// Returns the number of inputs that could not be read. Throws InputError.
std::size_t cut_pages(const CutJob& job, const model::Reader& reader);

struct KnownPage {
  data::Document document;
  std::size_t index = 0;
  std::uint64_t fingerprint = 0;  ///< 0 if it has not been loaded.
};

/// The same for a folder that may exist. The pages that it lacks are cut into a new folder inside
/// it. A line whose label is unsure is cut without one, to be typed. Returns the pages that the
/// inputs have now.
std::vector<KnownPage> cut_new_pages(const CutJob& job, const model::Reader& reader);

}  // namespace crnn::app
