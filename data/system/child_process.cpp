#include "data/system/child_process.h"

#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace crnn::data {

ChildProcess::ChildProcess(std::vector<std::string> arguments, int stream) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  // A server ignores SIGPIPE, and the child would inherit that.
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  const int error =
      posix_spawnp(&id_, pointers[0], &actions, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  pipe_ = ends[0];
  if (error == 0) return;
  close(pipe_);
  throw std::system_error(error, std::generic_category());
}

ChildProcess::~ChildProcess() {
  close(pipe_);
  wait();
}

std::string ChildProcess::read_output() const {
  std::string output;
  std::array<char, 65'536> part{};
  for (ssize_t count = 0; (count = read(pipe_, part.data(), part.size())) > 0;) {
    output.append(part.data(), count);
  }
  return output;
}

bool ChildProcess::wait() {
  int status = -1;
  if (id_ != 0) waitpid(std::exchange(id_, 0), &status, 0);
  return status == 0;
}

void ChildProcess::terminate() const {
  if (id_ != 0) kill(id_, SIGTERM);
}

}  // namespace crnn::data
