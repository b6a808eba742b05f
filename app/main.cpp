#include <csignal>
#include <iostream>

#include <c10/util/Exception.h>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <spdlog/spdlog.h>

#include "app/command_line.h"
#include "app/runtime/installation.h"
#include "app/runtime/log.h"
#include "data/io/input_error.h"

namespace crnn {
namespace {

constexpr int kFailed = 1;
constexpr int kRefused = 2;
constexpr const char* kMemoryRemedy = "use a smaller batch size, height or network";

int run(const PrintCommand& command) {
  std::cout << command.text;
  return 0;
}

int run_program(int argc, const char* const* argv) {
  // Images are small and already spread over threads, and we report their faults ourselves.
  cv::setNumThreads(0);
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  // A limit on file size then fails a write, as a full disk does, instead of killing us.
  std::signal(SIGXFSZ, SIG_IGN);
  use_installed_fonts();
  const int code =
      std::visit([](const auto& command) { return run(command); }, parse_command_line(argc, argv));
  if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
  return code;
}

}  // namespace
}  // namespace crnn

int main(int argc, char** argv) {
  try {
    crnn::start_logging();
    return crnn::run_program(argc, argv);
  } catch (const crnn::InputError& error) {
    spdlog::error("{}", error.what());
    return crnn::kRefused;
  } catch (const std::bad_alloc&) {
    spdlog::error("out of memory\n  {}", crnn::kMemoryRemedy);
  } catch (const c10::Error& error) {
    spdlog::error("LibTorch: {}", error.what_without_backtrace());
  } catch (const std::exception& error) {
    spdlog::error("{}", error.what());
  }
  return crnn::kFailed;
}
