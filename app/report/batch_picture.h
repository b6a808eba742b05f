#pragma once

#include <string>

#include "app/config/config.h"
#include "data/dataset/sampler.h"
#include "data/system/output_file.h"
#include "model/model.h"

namespace crnn::app {

/// A PNG of training lines from all over the data, one under another. They have been through the
/// trainer's own scaling, augmentation and padding.
std::string draw_batch(std::vector<data::WeightedSource> sources, const model::ModelSpec& spec,
                       const Config& config);

/// Opens the output file for `draw_batch`. Throws InputError.
data::OutputFile open_picture(const std::string& file, const Log& log);

}  // namespace crnn::app
