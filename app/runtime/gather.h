#pragma once

#include <nlohmann/json.hpp>

#include "app/runtime/ranks.h"

namespace crnn::app {

/// Every rank's `value`, on every rank. It travels as CBOR, which keeps any string's bytes.
template <typename Value>
std::vector<Value> gather(Ranks& ranks, const Value& value) {
  if (ranks.size() == 1) return {value};
  std::string message;
  nlohmann::json::to_cbor(value, message);
  std::vector<Value> values;
  for (const std::string& bytes : ranks.gather_bytes(message)) {
    values.push_back(nlohmann::json::from_cbor(bytes).get<Value>());
  }
  return values;
}

}  // namespace crnn::app
