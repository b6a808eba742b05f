#pragma once

#include <string>

#include "app/config/config.h"
#include "app/output/output_file.h"
#include "data/batching/sampler.h"
#include "model/model.h"

namespace crnn::app {

/// A PNG of training lines from all over the data, one under another. They have been through the
/// trainer's own scaling, augmentation and padding.
std::string draw_batch(std::vector<data::WeightedSource> sources, const model::ModelSpec& spec,
                       const Config& config);

/// Where such a picture will go. Throws InputError.
OutputFile open_picture(const std::string& file);

}  // namespace crnn::app
