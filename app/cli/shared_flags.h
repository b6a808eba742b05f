#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/reading.h"
#include "app/config/config.h"
#include "data/sources/listing.h"
#include "model/page/page_stream.h"
#include "model/read/decoding.h"
#include "model/read/open_model.h"

// The flags that several commands take.

namespace crnn::app {

void add_model_flags(CLI::App& app, model::ModelRequest& model);
void add_listing_flags(CLI::App& app, data::ListingOptions& listing);
void add_compute_flags(CLI::App& app, ReadingFlags& reading);
CLI::Option* add_line_origin_flag(CLI::App& app, model::LineOrigin& origin);
void add_finder_flags(CLI::App& app, FinderFlags& finding);
void add_decoding_flags(CLI::App& parent, model::DecodeOptions& decode);

}  // namespace crnn::app
