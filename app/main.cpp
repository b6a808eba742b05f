#include <csignal>
#include <iostream>

#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <spdlog/spdlog.h>

#include "app/commands/dispatch.h"
#include "app/runtime/compute.h"
#include "app/runtime/installation.h"
#include "app/runtime/log.h"
#include "data/base/input_error.h"

namespace crnn::app {
namespace {

constexpr int kFailed = 1;
constexpr int kRefused = 2;
constexpr const char* kMemoryRemedy = "use a smaller batch size, height or network";

int run_program(int argc, const char* const* argv) {
  // Images are small and already spread over threads, and we report their faults ourselves.
  cv::setNumThreads(0);
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  // A limit on file size then fails a write, as a full disk does, instead of killing us.
  std::signal(SIGXFSZ, SIG_IGN);
  use_installed_fonts();
  const int code = run_command(argc, argv);
  if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
  return code;
}

}  // namespace
}  // namespace crnn::app

int main(int argc, char** argv) {
  try {
    crnn::app::start_logging();
    return crnn::app::run_program(argc, argv);
  } catch (const crnn::InputError& error) {
    spdlog::error("{}", error.what());
    return crnn::app::kRefused;
  } catch (const std::bad_alloc&) {
    spdlog::error("out of memory\n  {}", crnn::app::kMemoryRemedy);
  } catch (const std::exception& error) {
    spdlog::error("{}", crnn::app::message_of(error));
  }
  return crnn::app::kFailed;
}
