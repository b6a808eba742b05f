#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "app/pages/destination.h"

namespace crnn::app {

/// Makes the keys that tie a page's result to all that it was made from. It is thread-safe.
class PageKeys {
 public:
  /// The arguments must outlive it.
  PageKeys(const PageJob& job, const Destination& destination, const data::PageLabels& labels)
      : job_(job), destination_(destination), labels_(labels) {}

  /// For a page that has been read. Throws InputError if its file has changed.
  std::uint64_t of(const model::PageOfDocument& page, const data::Page& read) const;
  /// For one that has not. It is decoded only if there are corrections. 0 if it cannot be read.
  std::uint64_t of(const model::PageOfDocument& page) const;

 private:
  std::uint64_t of_files(const data::Document& document) const;

  const PageJob& job_;
  const Destination& destination_;
  const data::PageLabels& labels_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<const data::Document*, std::uint64_t> files_;
};

}  // namespace crnn::app
