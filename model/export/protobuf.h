#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace crnn::model {

/// A Protocol Buffers message being written, with the two wire types that our ONNX files use.
/// A field is repeated by adding it again.
class ProtoMessage {
 public:
  ProtoMessage& add(int field, std::int64_t number) {
    put_varint(field << 3 | kVarint);
    put_varint(static_cast<std::uint64_t>(number));
    return *this;
  }

  ProtoMessage& add(int field, std::string_view text) {
    put_varint(field << 3 | kLengthDelimited);
    put_varint(text.size());
    bytes_ += text;
    return *this;
  }

  ProtoMessage& add(int field, const ProtoMessage& message) { return add(field, message.bytes_); }

  const std::string& bytes() const { return bytes_; }

 private:
  static constexpr int kVarint = 0;
  static constexpr int kLengthDelimited = 2;

  void put_varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
  }

  std::string bytes_;
};

}  // namespace crnn::model
