#include "app/runtime/open_reader.h"

#include <algorithm>

#include <fmt/format.h>

#include "app/runtime/out_of_memory.h"
#include "model/backends/cpu/backend.h"

namespace crnn::app {
namespace {

model::Backend with_memory_advice(model::Backend backend) {
  backend.run = [run = std::move(backend.run)](const data::ImageBatch& batch) {
    const auto advice = [&] {
      const std::size_t lines = batch.widths.size();
      return fmt::format(", reading {} lines of {} pixels\n  try --batch-size {}, or --device cpu",
                         lines, std::ranges::max(batch.widths), (lines + 1) / 2);
    };
    return explaining_out_of_memory([&] { return run(batch); }, advice);
  };
  return backend;
}

}  // namespace

model::Reader open_reader(const model::Model& model, const Compute& compute,
                          model::ReadOptions options, const ReadingConfig& config) {
  const model::Precision type = config.compute.precision.value_or(model::Precision::fp32);
  model::Backend backend =
      !compute.on_gpu() && type == model::Precision::fp32
          ? model::cpu_backend(model, compute.threads,
                               model::int8_if(config.int8.value_or(model.int8)))
          : libtorch_backend(model, compute, type);
  options.threads = compute.threads;
  options.calibration = model.calibration;
  return {model.spec, with_memory_advice(std::move(backend)), std::move(options)};
}

}  // namespace crnn::app
