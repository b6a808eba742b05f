#include "model/io/safetensors.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <zlib.h>

#include "data/system/input_error.h"
#include "model/io/element_types.h"
#include "model/io/int8_weights.h"

namespace crnn::model {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr const char* kMetadataKey = "__metadata__";
constexpr const char* kChecksumKey = "crc32";
constexpr int kMaxHeaderDepth = 4;

[[noreturn]] void refuse(const std::string& source, const std::string& cause) {
  throw InputError(source + ": " + cause,
                   "give a .safetensors file from `crnn train` or an EasyOCR .pth; if this is one, "
                   "it is damaged, so copy it again");
}

/// PyTorch's batch norms count their batches, and nothing reads the count.
bool is_counter(const std::string& name) {
  return name.ends_with(".num_batches_tracked");
}

/// `unclaimed` is how many bytes of `data` other tensors have left, which bounds the memory used.
Array read_tensor(const json& entry, std::string_view data, std::uint64_t& unclaimed,
                  const std::string& name, bool has_scales, const std::string& source) {
  const std::string dtype = entry.at("dtype");
  const auto type = std::ranges::find(element_types(), dtype, &ElementType::dtype);
  const bool quantized = has_scales && dtype == "I8";
  if (type == element_types().end() ||
      (type->to_float == nullptr && !is_counter(name) && !quantized)) {
    throw InputError(fmt::format("{}: tensor '{}' is {}, which is not read", source, name, dtype),
                     "weights must be fp16, bf16, fp32 or fp64");
  }
  Array array{entry.at("shape").get<Shape>(), {}};
  std::uint64_t size = type->size;
  for (const std::int64_t length : array.shape) {
    if (length < 0 || __builtin_mul_overflow(size, length, &size)) size = UINT64_MAX;
  }
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
  if (begin > end || end > data.size() || end - begin != size || size > unclaimed) {
    refuse(source, fmt::format("tensor '{}' does not fit the file", name));
  }
  unclaimed -= size;
  if (const auto* bytes = reinterpret_cast<const std::int8_t*>(data.data() + begin); quantized) {
    array.values.assign(bytes, bytes + size);
  }
  if (type->to_float == nullptr) return array;
  array.values.resize(size / type->size);
  if (dtype == "F32") {
    data.copy(reinterpret_cast<char*>(array.values.data()), size, begin);
    return array;
  }
  for (std::size_t i = 0; i < array.values.size(); ++i) {
    array.values[i] = type->to_float(&data[begin + i * type->size]);
  }
  return array;
}

/// The checksum covers the content and not its layout, so it still holds after another program
/// rewrites the file.
std::string checksum(const Weights& tensors, const Metadata& metadata) {
  uLong sum = 0;
  const auto add = [&](const auto& items) {
    if (items.empty()) return;  // zlib takes a null pointer as a call to start again.
    sum =
        crc32_z(sum, reinterpret_cast<const Bytef*>(items.data()), items.size() * sizeof(items[0]));
  };
  for (const auto& [key, value] : metadata) {
    if (key != kChecksumKey) add(key + value);
  }
  for (const auto& [name, array] : tensors) {
    add(name);
    add(array.values);
  }
  return fmt::format("{:08x}", sum);
}

}  // namespace

void verify_checksum(const TensorFile& file, const std::string& source) {
  const auto stated = file.metadata.find(kChecksumKey);
  if (file.converted || stated == file.metadata.end() ||
      stated->second == checksum(file.tensors, file.metadata))
    return;
  throw InputError(source + ": the file is damaged: its content does not match its checksum",
                   "copy it again; if you changed it on purpose, remove crc32 from its metadata");
}

std::string encode_safetensors(const Weights& tensors, Metadata metadata) {
  metadata[kChecksumKey] = checksum(tensors, metadata);
  json header = {{kMetadataKey, metadata}};
  const auto is_quantized = [&](const std::string& name) {
    return tensors.contains(name + kScaleSuffix);
  };
  std::uint64_t offset = 0;
  // The bytes come after the floats, which must be aligned.
  std::vector<const Weights::value_type*> order;
  for (const auto& tensor : tensors) order.push_back(&tensor);
  std::ranges::stable_partition(order,
                                [&](const auto* tensor) { return !is_quantized(tensor->first); });
  for (const auto* tensor : order) {
    const auto& [name, array] = *tensor;
    const std::uint64_t end =
        offset + array.values.size() * (is_quantized(name) ? 1 : sizeof(float));
    header[name] = {{"dtype", is_quantized(name) ? "I8" : "F32"},
                    {"shape", array.shape},
                    {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');  // Aligns the data for readers that map the file.
  const std::uint64_t length = text.size();

  std::string bytes(reinterpret_cast<const char*>(&length), sizeof(length));
  bytes.reserve(sizeof(length) + length + offset);
  bytes += text;
  for (const auto* tensor : order) {
    const std::vector<float>& values = tensor->second.values;
    if (is_quantized(tensor->first)) {
      for (const float value : values) bytes += static_cast<char>(static_cast<int>(value));
    } else {
      bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
    }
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
        const bool has_scales = header.contains(name + kScaleSuffix);
        file.tensors[name] =
            read_tensor(entry, bytes.substr(length), unclaimed, name, has_scales, source);
        file.converted |= entry.at("dtype") != (has_scales ? "I8" : "F32");
        if (is_counter(name)) file.tensors.erase(name);
      }
    }
  } catch (const json::exception&) {
    refuse(source, "the header is malformed");
  }
  if (unclaimed > 0) refuse(source, "the file holds bytes that belong to no tensor");
  return file;
}

std::string encode_model(const Model& model) {
  if (!model.int8) return encode_safetensors(model.weights, to_metadata(model));
  return encode_safetensors(quantize_weights(model.weights, network_of(model.spec.architecture)),
                            to_metadata(model));
}

Model parse_model(std::string_view bytes, const std::string& source) {
  return model_from(parse_safetensors(bytes, source), source);
}

Model model_from(TensorFile file, const std::string& source) {
  Model model = model_from_metadata(file.metadata, source);
  const Network network = network_of(model.spec.architecture);
  // The tensors are checked first, because a missing tensor is a more useful error than a wrong
  // checksum.
  if (model.int8) model.weights = dequantize_weights(file.tensors, source);
  check_weights(model.int8 ? model.weights : file.tensors, network, source);
  verify_checksum(file, source);
  if (!model.int8) model.weights = std::move(file.tensors);
  return model;
}

}  // namespace crnn::model
