#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "model/graph/weights.h"
#include "model/io/pth/budget.h"
#include "model/io/pth/globals.h"
#include "model/io/pth/pickle.h"

namespace crnn::model::pth {

/// A PyTorch storage, as the pickle describes it. Its device is left out, since the bytes do not
/// depend on it.
struct Storage {
  std::string_view key;
  const ElementType* type;
  std::int64_t count;  ///< The number of elements.

  std::uint64_t bytes() const { return static_cast<std::uint64_t>(count) * type->size; }
};

/// Finds a storage's bytes by its key, or throws InputError.
using StorageBytes = std::function<std::string_view(std::string_view key)>;

/// Throws InputError unless `value` is a well-formed reference to a storage.
Storage as_storage(const Value& value);

/// Whether `value` claims to be a tensor or a Parameter.
bool is_tensor(const Value& value);

/// Copies a tensor, which may be any strided view of its storage, as dense fp32.
Array read_tensor(const Value& tensor, std::string_view name, const StorageBytes& storage_bytes,
                  Budget& budget);

}  // namespace crnn::model::pth
