#include "model/io/pth/zip_archive.h"

#include <algorithm>
#include <stdexcept>

#include <zlib.h>

#include "data/system/numbers.h"

namespace crnn::model::pth {
namespace {

constexpr std::uint64_t kLocalHeader = 0x04034B50;
constexpr std::uint64_t kDirectoryEntry = 0x02014B50;
constexpr std::uint64_t kDirectoryEnd = 0x06054B50;
constexpr std::uint64_t kZip64Locator = 0x07064B50;
constexpr std::uint64_t kInZip64 = UINT32_MAX;  ///< Stands for a number that is kept elsewhere.
constexpr std::uint64_t kStored = 0;

std::uint64_t checksum_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// Whether `packed` unpacks to exactly the size of `bytes`.
bool inflate_into(std::string& bytes, std::string_view packed) {
  z_stream stream{};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
  stream.avail_in = packed.size();
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = bytes.size();
  const bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.total_out == bytes.size();
  inflateEnd(&stream);
  return whole;
}

/// Little-endian, each in its number of bytes.
std::string fields(std::initializer_list<std::pair<std::uint64_t, int>> numbers) {
  std::string bytes;
  for (const auto& [number, length] : numbers) {
    if (number >> (8 * length - 1) > 1) throw std::length_error("the checkpoint is over 4 GB");
    for (int i = 0; i < length; ++i) bytes += static_cast<char>(number >> 8 * i);
  }
  return bytes;
}

}  // namespace

ZipReader::ZipReader(std::string_view bytes) : bytes_(bytes) {
  const auto require = [](bool holds) {
    if (!holds) damaged("its zip directory is missing or malformed, as when a file is cut short");
  };
  const data::Numbers read{bytes, false};
  const std::size_t end = bytes.rfind(fields({{kDirectoryEnd, 4}}));
  require(end != std::string_view::npos && end + 22 <= bytes.size());
  const bool zip64 = read(end - 20, 4) == kZip64Locator;
  const std::uint64_t zip64_end = read(end - 12, 8);
  std::uint64_t at = zip64 ? read(zip64_end + 48, 8) : read(end + 16, 4);
  for (auto left = zip64 ? read(zip64_end + 32, 8) : read(end + 10, 2); left > 0; --left) {
    require(read(at, 4) == kDirectoryEntry && at + 46 < bytes.size());
    Entry entry{read(at + 10, 2), read(at + 16, 4), read(at + 24, 4), read(at + 20, 4),
                read(at + 42, 4)};
    const std::string_view name = bytes.substr(at + 46, read(at + 28, 2));
    const std::uint64_t extras_end = at + 46 + name.size() + read(at + 30, 2);
    for (auto extra = at + 46 + name.size(); extra < extras_end; extra += 4 + read(extra + 2, 2)) {
      if (read(extra, 2) != 1) continue;
      std::uint64_t field = extra - 4;
      for (std::uint64_t* number : {&entry.size, &entry.packed_size, &entry.offset}) {
        if (*number == kInZip64) *number = read(field += 8, 8);
      }
    }
    if (entries_.empty()) first_name_ = name;
    entries_.emplace(name, entry);
    at = extras_end + read(at + 32, 2);
  }
}

std::string ZipReader::read(const std::string& name, Budget& budget) const {
  const std::string what = "record " + quote(name);
  if (!contains(name)) damaged(what + " is missing");
  const auto& [method, checksum, size, packed_size, offset] = entries_.at(name);
  if (method != kStored && method != Z_DEFLATED) {
    damaged(what + " is compressed in a way that PyTorch does not read");
  }
  budget.spend(size, what);
  const data::Numbers number{bytes_, false};
  if (number(offset, 4) != kLocalHeader) damaged(what + " is not where its directory says");
  const std::uint64_t start = offset + 30 + number(offset + 26, 2) + number(offset + 28, 2);
  const std::string_view packed = bytes_.substr(std::min(start, bytes_.size()), packed_size);

  std::string bytes =
      method == kStored ? std::string(packed.substr(0, size)) : std::string(size, '\0');
  const bool whole = method == kStored ? packed.size() == size : inflate_into(bytes, packed);
  // PyTorch writes 0 if told to skip the checksum.
  if (!whole || (checksum != 0 && checksum != checksum_of(bytes))) {
    damaged(what + " does not match its size or checksum");
  }
  return bytes;
}

std::string encode_zip(const std::vector<ZipRecord>& records) {
  constexpr std::uint64_t kVersion = 20;
  constexpr std::uint64_t kFirstDosDate = (1 << 5) | 1;  // 1 January 1980.
  std::string archive;
  std::string directory;
  for (const auto& [name, bytes] : records) {
    const std::string shared =
        fields({{kVersion, 2}, {0, 2}, {kStored, 2}, {0, 2}, {kFirstDosDate, 2}}) +
        fields({{checksum_of(bytes), 4},
                {bytes.size(), 4},
                {bytes.size(), 4},
                {name.size(), 2},
                {0, 2}});
    directory.append(fields({{kDirectoryEntry, 4}, {kVersion, 2}})).append(shared);
    directory.append(fields({{0, 6}, {0, 4}, {archive.size(), 4}})).append(name);
    archive.append(fields({{kLocalHeader, 4}})).append(shared).append(name).append(bytes);
  }
  return archive + directory +
         fields({{kDirectoryEnd, 4}, {0, 4}, {records.size(), 2}, {records.size(), 2}}) +
         fields({{directory.size(), 4}, {archive.size(), 4}, {0, 2}});
}

}  // namespace crnn::model::pth
