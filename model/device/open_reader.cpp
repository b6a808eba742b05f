#include "model/device/open_reader.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "model/backends/cpu/backend.h"
#include "model/device/out_of_memory.h"

namespace crnn::model {
namespace {

Backend with_memory_advice(Backend backend) {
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

Reader open_reader(const Model& model, const Compute& compute, ReadOptions options,
                   const ReadPrecision& precision) {
  const Precision type = precision.type.value_or(Precision::fp32);
  const bool own_kernels = !compute.on_gpu() && type == Precision::fp32;
  if (!own_kernels && compute.libtorch_backend == nullptr)
    throw std::logic_error("this device or precision needs LibTorch, which was not started");
  Backend backend = own_kernels ? cpu_backend(model, compute.threads,
                                              int8_if(precision.int8.value_or(model.int8)))
                                : compute.libtorch_backend(model, compute, type);
  options.threads = compute.threads;
  options.calibration = model.calibration;
  return {model.spec, with_memory_advice(std::move(backend)), std::move(options)};
}

}  // namespace crnn::model
