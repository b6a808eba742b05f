#include "data/page/pdf_pages.h"

#include <array>
#include <filesystem>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "data/base/file.h"
#include "data/base/input_error.h"
#include "data/image/decode.h"

namespace crnn::data {
namespace {

/// What the program prints, or nothing if it fails. No shell sees the arguments.
std::optional<std::string> output_of(std::vector<std::string> arguments) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string output;
  std::array<char, 65'536> part{};
  for (ssize_t count = 0; (count = read(ends[0], part.data(), part.size())) > 0;) {
    output.append(part.data(), count);
  }
  close(ends[0]);
  if (error != 0) {
    throw InputError("a PDF is drawn by pdftoppm, which cannot be started: " +
                         std::generic_category().message(error),
                     "install it (apt: poppler-utils; conda-forge: poppler)");
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0 ? std::optional(std::move(output)) : std::nullopt;
}

}  // namespace

Image draw_pdf_page(const std::string& file, int number, double resolution, int channels) {
  // The one that the build found, unless this is an installed copy on another machine.
  const char* program = access(CRNN_PDFTOPPM, X_OK) == 0 ? CRNN_PDFTOPPM : "pdftoppm";
  const std::string page = std::to_string(number);
  std::vector<std::string> arguments = {
      program, "-q", "-cropbox", "-f", page, "-l", page, "-r", fmt::format("{}", resolution)};
  if (channels == 1) arguments.emplace_back("-gray");
  arguments.push_back(std::filesystem::absolute(file));  // So that it cannot pass for an option.
  const std::optional<std::string> pixmap = output_of(std::move(arguments));
  const std::string place = fmt::format("{}: page {}", file, number);
  if (!pixmap) throw InputError(place + " is damaged, and cannot be drawn");
  return decode_image(*pixmap, channels, place);
}

}  // namespace crnn::data
