#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace crnn::data {

/// The size limit of any file that is read whole. ICU and OpenCV count bytes in 31 bits.
inline constexpr std::size_t kMaxFileBytes = 2'000'000'000;

/// The file's bytes. Throws InputError with the system's reason, or past `limit`.
std::string read_file(const std::filesystem::path& path, std::size_t limit = kMaxFileBytes);

/// Like `read_file`, for a file that we found and that the user did not name. Returns nothing if it
/// is missing, or is a pipe or a device, which could block for ever.
std::optional<std::string> read_regular_file(const std::string& path);

/// The first few kilobytes of a regular file, or nothing if it cannot be read.
std::string read_head(const std::filesystem::path& path);

/// Replaces `path` so that a reader, or a crash, sees the old bytes or the new and never a mix.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

/// Creates the folder and its parents. Throws InputError with the system's reason.
void create_folder(const std::filesystem::path& path);

/// The fingerprint of its bytes, of any number. That of no bytes if it cannot be read.
std::uint64_t fingerprint_of_file(const std::filesystem::path& path);

/// False if either cannot be read.
bool have_same_bytes(const std::filesystem::path& a, const std::filesystem::path& b);

/// Tells cheaply whether a file has been changed, replaced or removed.
struct FileStamp {
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t modified = 0;  ///< In nanoseconds.
  bool operator==(const FileStamp&) const = default;
};

FileStamp stamp_of(const std::filesystem::path& path);

}  // namespace crnn::data
