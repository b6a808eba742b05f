#pragma once

#include <algorithm>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "model/distributed/ranks.h"

namespace crnn::model {

/// An all-gather: returns every rank's `value`, on every rank. Values are sent as CBOR, which
/// preserves strings that are not valid UTF-8.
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

/// An exception that every rank throws at the same point, so the ranks can still communicate after
/// catching it.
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
