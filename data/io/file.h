#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace crnn {

/// The file's bytes. Throws InputError with the system's reason.
std::string read_file(const std::filesystem::path& path);

/// Replaces `path` so that a reader, or a crash, sees the old bytes or the new and never a mix.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

/// Creates the folder and its parents. Throws InputError with the system's reason.
void create_folder(const std::filesystem::path& path);

}  // namespace crnn
