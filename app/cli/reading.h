#pragma once

#include "app/cli/libtorch.h"
#include "model/builtin/base_model.h"
#include "model/device/open_reader.h"
#include "model/page/finder/line_finder.h"

namespace crnn::app {

/// Where and how a command reads, as its flags say.
struct ReadingFlags {
  model::ComputeOptions compute;
  std::optional<bool> int8;  ///< If unset, a CPU reads in the precision of the model's file.
  int batch_size = model::ReadOptions().batch_size;
};

/// How lines are found on pages, as the flags say.
struct FinderFlags {
  std::string finder{model::kBaseModelName};
  model::FinderOptions options;
};

/// Throws InputError.
inline std::shared_ptr<const model::LineFinder> open_finder(const FinderFlags& flags) {
  return std::make_shared<model::LineFinder>(model::open_finder_weights(flags.finder),
                                             flags.options);
}

/// `options` get their batch size from the flags.
inline model::Reader open_reader(const model::Model& model, const model::Compute& compute,
                                 const ReadingFlags& flags, model::ReadOptions options = {}) {
  options.batch_size = flags.batch_size;
  return model::open_reader(model, compute, std::move(options),
                            {flags.compute.precision, flags.int8});
}

}  // namespace crnn::app
