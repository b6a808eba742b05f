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

  /// Reads everything that the child writes to the stream, until the child closes it.
  std::string read_output() const;
  /// Waits for the child to exit, and returns whether it succeeded.
  bool wait();
  /// Sends the child SIGTERM. This must not run concurrently with `wait`.
  void terminate() const;

 private:
  pid_t id_ = 0;
  int pipe_ = -1;
};

}  // namespace crnn::data
