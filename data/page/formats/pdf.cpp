#include "data/page/formats/pdf.h"

#include <filesystem>

#include <fmt/format.h>
#include <unistd.h>

#include "data/image/codecs/decode.h"
#include "data/system/child_process.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/module.h"

namespace crnn::data {
namespace {

constexpr Module kPdfModule{"pdf", "the support for PDF",
                            "build where CMake finds qpdf, as scripts/setup.sh does"};

/// What the program prints, or nothing if it fails.
std::optional<std::string> output_of(std::vector<std::string> arguments) {
  try {
    ChildProcess child(std::move(arguments), STDOUT_FILENO);
    std::string output = child.read_output();
    return child.wait() ? std::optional(std::move(output)) : std::nullopt;
  } catch (const std::system_error& error) {
    throw InputError(
        "a PDF is drawn by pdftoppm, which cannot be started: " + error.code().message(),
        "install it (apt: poppler-utils; conda-forge: poppler)");
  }
}

}  // namespace

std::vector<double> pdf_resolutions(const std::string& file) {
  void* function = find_in_module(kPdfModule, "crnn_pdf_resolutions");
  return (*static_cast<decltype(&pdf_resolutions)*>(function))(file);
}

OpenWriter pdf_writer() {
  return *static_cast<OpenWriter*>(find_in_module(kPdfModule, "crnn_pdf_writer"));
}

Image draw_pdf_page(const std::string& file, int number, double resolution, int channels) {
  // Uses the pdftoppm that the build found, or the one on PATH if that is missing on this machine.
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
