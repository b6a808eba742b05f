#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "app/api/crnn.h"
#include "data/image/codecs/decode.h"
#include "data/page/document.h"
#include "data/page/page.h"
#include "data/system/memory_file.h"

namespace crnn::app::api {

/// An image, a TIFF or a PDF that a caller gave, by its path, its bytes or its pixels. Any number
/// of threads may use it at once. All its functions throw InputError.
class Document {
 public:
  explicit Document(const crnn_image& given);
  explicit Document(data::Scan scan) : scan_(std::move(scan)) {}

  /// For messages, and for the outputs that name their source.
  const std::string& name() const { return name_; }
  bool is_on_disk() const { return !scan_ && !memory_; }
  std::size_t pages() const { return scan_ ? 1 : file().pages; }
  data::ScannedPage load(std::size_t index, int channels) const;

  /// Writers take a file, so pixels are encoded when this is first called.
  const data::Document& file() const;

 private:
  void open(const std::string& path) const;
  /// The error, with our name in place of the path of a file in memory.
  InputError renamed(const InputError& error) const;

  std::string name_ = "image";
  std::optional<data::Scan> scan_;
  mutable std::once_flag encoded_;
  mutable std::optional<data::MemoryFile> memory_;
  mutable std::optional<data::Document> file_;
};

struct PageWithDocument {
  data::Page page;
  std::shared_ptr<const Document> document;

  /// Its pixels. Throws InputError if they are no longer those that were read.
  data::ScannedPage load(int channels) const;
};

}  // namespace crnn::app::api
