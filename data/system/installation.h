#pragma once

#include <filesystem>

namespace crnn::data {

/// The folder above that of the program, or of libcrnn: the build folder, or the prefix that it was
/// installed under.
std::filesystem::path installation_folder();

/// Lets rendered lines use the fonts that were installed with the program, if any were. It sets
/// the environment, so it must come before any thread starts.
void use_installed_fonts();

}  // namespace crnn::data
