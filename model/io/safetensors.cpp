#include "model/io/safetensors.h"

#include <bit>
#include <cstring>
#include <format>

#include <nlohmann/json.hpp>

#include "data/io/input_error.h"

namespace crnn {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr const char* kMetadataKey = "__metadata__";
constexpr int kMaxHeaderDepth = 4;

[[noreturn]] void refuse(const std::string& source, const std::string& cause) {
  throw InputError(source + ": " + cause,
                   "give a .safetensors file from `crnn train` or an EasyOCR .pth; if this is one, "
                   "it is damaged, so copy it again");
}

/// `unclaimed` is how many bytes of `data` other tensors have left, which bounds the memory used.
Array read_tensor(const json& entry, std::string_view data, std::uint64_t& unclaimed,
                  const std::string& name, const std::string& source) {
  if (entry.at("dtype") != "F32") {
    refuse(source, std::format("tensor '{}' is {}, not F32", name, entry.at("dtype").dump()));
  }
  Array array{entry.at("shape").get<Shape>(), {}};
  std::uint64_t size = sizeof(float);
  for (const std::int64_t length : array.shape) {
    if (length < 0 || __builtin_mul_overflow(size, length, &size)) size = UINT64_MAX;
  }
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
  if (begin > end || end > data.size() || end - begin != size || size > unclaimed) {
    refuse(source, std::format("tensor '{}' does not fit the file", name));
  }
  unclaimed -= size;
  array.values.resize(size / sizeof(float));
  data.copy(reinterpret_cast<char*>(array.values.data()), size, begin);
  return array;
}

}  // namespace

std::string encode_safetensors(const Weights& tensors, const Metadata& metadata) {
  json header = {{kMetadataKey, metadata}};
  std::uint64_t offset = 0;
  for (const auto& [name, array] : tensors) {
    const std::uint64_t end = offset + array.values.size() * sizeof(float);
    header[name] = {{"dtype", "F32"}, {"shape", array.shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');  // Aligns the data for readers that map the file.
  const std::uint64_t length = text.size();

  std::string bytes(reinterpret_cast<const char*>(&length), sizeof(length));
  bytes.reserve(sizeof(length) + length + offset);
  bytes += text;
  for (const auto& [name, array] : tensors) {
    bytes.append(reinterpret_cast<const char*>(array.values.data()),
                 array.values.size() * sizeof(float));
  }
  return bytes;
}

TensorFile parse_safetensors(std::string_view bytes, const std::string& source) {
  std::uint64_t length = 0;
  if (bytes.size() <= sizeof(length) || bytes[sizeof(length)] != '{') refuse(source, "not a model");
  std::memcpy(&length, bytes.data(), sizeof(length));
  bytes.remove_prefix(sizeof(length));
  if (length > bytes.size()) refuse(source, "the file is cut short");

  TensorFile file;
  std::uint64_t unclaimed = bytes.size() - length;
  try {
    const json header = json::parse(bytes.substr(0, length), [&](int depth, auto, const json&) {
      if (depth > kMaxHeaderDepth) refuse(source, "the header is nested too deeply");
      return true;
    });
    for (const auto& [name, entry] : header.items()) {
      if (name == kMetadataKey) {
        file.metadata = entry.get<Metadata>();
      } else {
        file.tensors[name] = read_tensor(entry, bytes.substr(length), unclaimed, name, source);
      }
    }
  } catch (const json::exception&) {
    refuse(source, "the header is malformed");
  }
  if (unclaimed > 0) refuse(source, "the file holds bytes that belong to no tensor");
  return file;
}

std::string encode_model(const Model& model) {
  return encode_safetensors(model.weights, to_metadata(model.spec));
}

Model parse_model(std::string_view bytes, const std::string& source) {
  TensorFile file = parse_safetensors(bytes, source);
  Model model{spec_from_metadata(file.metadata, source), std::move(file.tensors)};
  check_weights(model.weights, model.spec.architecture, source);
  return model;
}

}  // namespace crnn
