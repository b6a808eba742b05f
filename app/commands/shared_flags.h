#pragma once

#include <CLI/CLI.hpp>

#include "app/config/config.h"
#include "app/pages/documents.h"
#include "app/runtime/open_reader.h"
#include "data/sources/listing.h"
#include "model/read/decoding.h"
#include "model/read/open_model.h"

// The flags that several commands take.

namespace crnn::app {

void add_model_flags(CLI::App& app, model::ModelRequest& model);
void add_listing_flags(CLI::App& app, data::ListingOptions& listing);
void add_compute_flags(CLI::App& app, ReadingConfig& reading);
CLI::Option* add_line_origin_flag(CLI::App& app, LineOrigin& origin);
void add_decoding_flags(CLI::App& parent, model::DecodeOptions& decode);

}  // namespace crnn::app
