#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace crnn::model {

/// A Protocol Buffers message being written, for ONNX or TensorBoard.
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

  template <std::floating_point Real>
  ProtoMessage& add_real(int field, Real number) {
    put_varint(field << 3 | (sizeof number == 4 ? kFixed32 : kFixed64));
    bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
    return *this;
  }

  ProtoMessage& add(int field, const ProtoMessage& message) { return add(field, message.bytes_); }

  const std::string& bytes() const { return bytes_; }

 private:
  static constexpr int kVarint = 0;
  static constexpr int kFixed64 = 1;
  static constexpr int kLengthDelimited = 2;
  static constexpr int kFixed32 = 5;

  void put_varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
  }

  std::string bytes_;
};

}  // namespace crnn::model
