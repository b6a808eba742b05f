#include "data/system/file.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <memory>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "data/system/input_error.h"
#include "data/system/pending_output.h"
#include "data/system/random.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string system_reason() {
  return std::generic_category().message(errno);
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
  const auto check_size = [&](std::size_t size) {
    if (size <= limit) return;
    throw InputError(
        fmt::format("{}: the file is over the limit of {} MB", path.string(), limit / 1'000'000));
  };
  const File file(std::fopen(path.c_str(), "rb"));
  std::string bytes;
  if (struct stat status{}; file && fstat(fileno(file.get()), &status) == 0) {
    check_size(status.st_size);
    bytes.reserve(status.st_size);
  }
  std::array<char, 1 << 16> buffer;
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get()));
    check_size(bytes.size());
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw InputError(fmt::format("{}: cannot be read: {}", path.string(), system_reason()));
  }
  return bytes;
}

std::optional<std::string> read_regular_file(const std::string& path) {
  // This runs for each of a million images, so the usual case takes the fewest system calls.
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  struct stat status{};
  const int failed = descriptor < 0 ? stat(path.c_str(), &status) : fstat(descriptor, &status);
  const bool regular = failed == 0 && S_ISREG(status.st_mode);
  const bool fits = regular && std::cmp_less_equal(status.st_size, kMaxFileBytes);
  std::string bytes(fits ? status.st_size : 0, '\0');
  const bool whole =
      fits && descriptor >= 0 && ::read(descriptor, bytes.data(), bytes.size()) == status.st_size;
  if (descriptor >= 0) close(descriptor);
  if (!regular) return std::nullopt;
  return whole ? std::move(bytes) : read_file(path);  // read_file reports the error.
}

std::string read_head(const fs::path& path) {
  constexpr std::size_t kHeadBytes = 8192;
  std::error_code error;
  const File file(fs::is_regular_file(path, error) ? std::fopen(path.c_str(), "rb") : nullptr);
  std::string bytes(kHeadBytes, '\0');
  bytes.resize(file ? std::fread(bytes.data(), 1, bytes.size(), file.get()) : 0);
  return bytes;
}

std::uint64_t fingerprint_of_file(const fs::path& path) {
  std::uint64_t hash = fingerprint("");
  std::ifstream in(path);
  std::array<char, 1 << 16> buffer;
  while (in.read(buffer.data(), buffer.size()).gcount() > 0)
    hash = fingerprint({buffer.data(), static_cast<std::size_t>(in.gcount())}, hash);
  return hash;
}

bool have_same_bytes(const fs::path& a, const fs::path& b) {
  std::error_code error;
  if (fs::file_size(a, error) != fs::file_size(b, error) || error) return false;
  return fingerprint_of_file(a) == fingerprint_of_file(b);
}

FileStamp stamp_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {status.st_ino, status.st_size,
          status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

void write_file_atomically(const fs::path& path, std::string_view bytes) try {
  PendingFile file(path);
  file.out() << bytes;
  file.commit();
} catch (const InputError& error) {
  throw std::runtime_error(error.what());  // Work has begun, so this is not refused input.
}

void create_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) {
    throw InputError(
        fmt::format("{}: cannot create the folder: {}", path.string(), error.message()),
        "choose a place where you may write");
  }
}

}  // namespace crnn::data
