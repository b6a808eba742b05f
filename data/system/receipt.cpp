#include "data/system/receipt.h"

#include <algorithm>
#include <fstream>

#include "data/system/file.h"
#include "data/system/pending_output.h"
#include "data/system/random.h"

namespace crnn::data {

namespace fs = std::filesystem;
namespace {

constexpr std::string_view kFirstLine = "crnn receipt 1";

/// Whether the file looks like the start of what was written, as after an interrupted copy. Where
/// there is a file for each input, a shorter one has more likely been corrected.
bool is_cut_short(const fs::path& output, const Receipt& receipt) {
  const std::uint64_t size = fs::file_size(output);
  if (size >= receipt.size || (receipt.source != 0 && size > 0)) return false;
  std::ifstream in(output);
  return std::ranges::all_of(receipt.parts, [&](const Part& part) {
    return part.offset + part.length > size || read_part(in, part);
  });
}

}  // namespace

fs::path receipt_path(const fs::path& output) {
  return output.parent_path() / ".crnn" / output.filename();
}

std::optional<Receipt> read_receipt(const fs::path& output) {
  if (!has_receipt(output)) return std::nullopt;
  std::ifstream in(receipt_path(output));
  std::string first_line;
  Receipt receipt;
  std::getline(in, first_line);
  in >> std::hex >> receipt.job >> receipt.source >> receipt.size >> receipt.content >>
      receipt.earlier_content;
  if (!in || first_line != kFirstLine) return std::nullopt;
  for (Part part; in >> part.key >> part.offset >> part.length >> part.content;)
    receipt.parts.push_back(part);
  return receipt;
}

void write_receipt(const fs::path& output, const Receipt& receipt) {
  create_folder(receipt_path(output).parent_path());
  PendingFile file(receipt_path(output));
  file.out() << kFirstLine << '\n'
             << std::hex << receipt.job << ' ' << receipt.source << ' ' << receipt.size << ' '
             << receipt.content << ' ' << receipt.earlier_content << '\n';
  for (const auto& [key, offset, length, content] : receipt.parts) {
    file.out() << key << ' ' << offset << ' ' << length << ' ' << content << '\n';
  }
  // Without its receipt a file is only made again, so this need not wait for the disk.
  file.commit(/*sync=*/false);
}

std::uint64_t source_in(const fs::path& folder, const fs::path& input) {
  std::error_code error;
  return fingerprint(fs::proximate(fs::absolute(input), fs::absolute(folder), error).native());
}

bool has_receipt(const fs::path& output) {
  std::error_code error;
  return fs::is_regular_file(receipt_path(output), error);
}

bool is_unedited(const fs::path& output) {
  const std::optional<Receipt> receipt = read_receipt(output);
  return receipt && receipt->covers(fingerprint_of_file(output));
}

bool is_finished(const fs::path& output, std::uint64_t job) {
  const std::optional<Receipt> receipt = read_receipt(output);
  std::error_code error;
  return job != 0 && receipt && receipt->job == job && fs::is_regular_file(output, error) &&
         !is_cut_short(output, *receipt);
}

std::optional<std::string> read_part(std::istream& file, const Part& part) {
  file.clear();
  const auto size =
      static_cast<std::uint64_t>(std::max<std::streamoff>(0, file.seekg(0, std::ios::end).tellg()));
  if (part.offset > size || part.length > size - part.offset) return std::nullopt;
  std::string bytes(part.length, '\0');
  file.seekg(static_cast<std::streamoff>(part.offset)).read(bytes.data(), std::ssize(bytes));
  return file && fingerprint(bytes) == part.content ? std::optional(std::move(bytes))
                                                    : std::nullopt;
}

}  // namespace crnn::data
