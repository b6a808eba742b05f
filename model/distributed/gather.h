#pragma once

#include <algorithm>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "model/distributed/ranks.h"

namespace crnn::model {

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

/// A failure that every rank throws at the same point, so they can still work together after it.
class CollectiveFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Gives this rank's result of `work`. If that throws on any rank, all throw a CollectiveFailure.
auto succeed_together(Ranks& ranks, auto work) {
  decltype(work()) result;
  std::string failure;
  try {
    result = work();
  } catch (const std::exception& error) {
    failure = error.what();
  }
  failure = std::ranges::max(gather(ranks, failure));
  if (!failure.empty()) throw CollectiveFailure(failure);
  return result;
}

}  // namespace crnn::model
