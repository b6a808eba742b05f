#include "app/cli/libtorch.h"
#include "app/cli/log.h"
#include "model/device/torch/start_device.h"

namespace crnn::app {

void ensure_program_for(const model::ComputeOptions& /*options*/) {}

model::Compute start_compute(const model::ComputeOptions& options,
                             std::shared_ptr<model::Ranks> ranks) {
  return model::start_libtorch(options, std::move(ranks), model::Work::reading, program_log());
}

std::string message_of(const std::exception& error) {
  return model::message_without_backtrace(error);
}

}  // namespace crnn::app
