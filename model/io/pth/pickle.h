#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "model/io/pth/byte_reader.h"

namespace crnn::model::pth {

enum class Kind {
  none,
  integer,
  text,
  opaque,  ///< A float, a boolean, bytes or a huge integer, whose value no weight depends on.
  tuple,
  list,        ///< A list or a set.
  dict,        ///< `items` alternate between key and value.
  global,      ///< The class or function named `text`.
  call,        ///< A recorded call of the global `text` with the arguments `items`.
  persistent,  ///< A storage, described by `items`, whose bytes are outside the pickle.
};

/// A Python object. Objects may share items and form cycles, so a traversal must limit its own
/// work.
struct Value {
  Kind kind = Kind::none;
  std::int64_t integer = 0;
  std::string_view text = {};
  std::vector<const Value*> items = {};
};

/// The objects of one pickle. They point into the bytes that it was read from.
class Pickle {
 public:
  /// Reads up to the next STOP, executing nothing. Throws InputError at any global that
  /// `allowed_global` refuses.
  explicit Pickle(ByteReader& bytes);
  Pickle(const Pickle&) = delete;
  Pickle& operator=(const Pickle&) = delete;

  const Value& root() const { return *root_; }
  const std::deque<Value>& values() const { return values_; }

 private:
  // This one container owns every object, so destruction does not recurse, however deep the
  // nesting.
  std::deque<Value> values_;
  const Value* root_;
};

}  // namespace crnn::model::pth
