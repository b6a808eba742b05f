#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

namespace crnn::data {

/// Another program, with one of its output streams in a pipe. No shell sees the arguments. If this
/// process dies, the child's next write to that stream ends it.
class ChildProcess {
 public:
  /// `stream` is STDOUT_FILENO or STDERR_FILENO. Throws std::system_error.
  ChildProcess(std::vector<std::string> arguments, int stream);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// All that it writes to the stream, once it has closed it.
  std::string read_output() const;
  /// Waits for its end, and tells whether it succeeded.
  bool wait();
  /// Asks it to stop. This must not run beside `wait`.
  void terminate() const;

 private:
  pid_t id_ = 0;
  int pipe_ = -1;
};

}  // namespace crnn::data
