#include "model/io/pth/zip_archive.h"

#include <stdexcept>

#include <zip.h>

namespace crnn::model::pth {
namespace {

using Archive = std::unique_ptr<zip_t, DiscardZip>;
using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using File = std::unique_ptr<zip_file_t, decltype(&zip_fclose)>;

constexpr zip_uint16_t kFirstDosDate = (1 << 5) | 1;  // 1 January 1980.

Source memory_source(std::string_view bytes) {
  Source source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free);
  if (!source) throw std::bad_alloc();
  return source;
}

/// Null on failure. The archive holds its own reference to `source`.
Archive open_archive(const Source& source, int flags) {
  Archive archive(zip_open_from_source(source.get(), flags, nullptr));
  if (archive) zip_source_keep(source.get());
  return archive;
}

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("libzip could not build an archive in memory");
}

void add_record(zip_t* archive, const ZipRecord& record) {
  const Source source = memory_source(record.bytes);
  const zip_int64_t index = zip_file_add(archive, record.name.c_str(), source.get(), 0);
  require(index >= 0);
  zip_source_keep(source.get());
  require(zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0);
  require(zip_file_set_dostime(archive, index, 0, kFirstDosDate, 0) == 0);
}

}  // namespace

void DiscardZip::operator()(zip* archive) const {
  zip_discard(archive);
}

ZipReader::ZipReader(std::string_view bytes)
    : archive_(open_archive(memory_source(bytes), ZIP_RDONLY)) {
  if (!archive_) damaged("its zip directory is missing or malformed, as when a file is cut short");
}

std::string ZipReader::first_name() const {
  const char* name = zip_get_name(archive_.get(), 0, 0);
  return name == nullptr ? "" : name;
}

bool ZipReader::contains(const std::string& name) const {
  return zip_name_locate(archive_.get(), name.c_str(), 0) >= 0;
}

std::string ZipReader::read(const std::string& name, Budget& budget) const {
  const std::string what = "record " + quote(name);
  zip_stat_t stat;
  if (zip_stat(archive_.get(), name.c_str(), 0, &stat) != 0) damaged(what + " is missing");
  // Other methods, such as xz, let the file choose how much memory the decoder takes.
  if (stat.comp_method != ZIP_CM_STORE && stat.comp_method != ZIP_CM_DEFLATE) {
    damaged(what + " is compressed in a way that PyTorch does not read");
  }
  budget.spend(stat.size, what);
  const File file(zip_fopen_index(archive_.get(), stat.index, 0), zip_fclose);
  if (!file) damaged(what + " cannot be opened: " + zip_strerror(archive_.get()));

  std::string bytes(stat.size, '\0');
  const bool whole = zip_fread(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes);
  // libzip compares the checksum on a read past the end. PyTorch writes 0 if told to skip it.
  char extra = 0;
  if (!whole || (stat.crc != 0 && zip_fread(file.get(), &extra, 1) != 0)) {
    damaged(what + " does not match its size or checksum");
  }
  return bytes;
}

std::string encode_zip(const std::vector<ZipRecord>& records) {
  const Source output = memory_source({});
  Archive archive = open_archive(output, ZIP_TRUNCATE);
  require(archive != nullptr);
  for (const ZipRecord& record : records) add_record(archive.get(), record);
  zip_t* const closing = archive.release();  // zip_close frees it, unless it fails.
  if (zip_close(closing) != 0) archive.reset(closing);
  require(archive == nullptr);

  zip_stat_t stat;
  require(zip_source_stat(output.get(), &stat) == 0 && zip_source_open(output.get()) == 0);
  std::string bytes(stat.size, '\0');
  require(zip_source_read(output.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  zip_source_close(output.get());
  return bytes;
}

}  // namespace crnn::model::pth
