#pragma once

#include <map>

#include "data/text/names.h"
#include "model/graph/network.h"
#include "model/graph/weights.h"

namespace crnn::model {

enum class Part { features, sequence, head };

/// The parts that a config can freeze.
constexpr auto enum_names(Part) {
  return data::names("features", "sequence");
}

enum class Role {
  convolution,
  lstm_input,
  lstm_recurrent,
  projection,
  head,
  bias,
  norm_scale,
  norm_log_scale,
  running_mean,
  running_variance,
};

struct TensorInfo {
  Shape shape;
  Role role;
  Part part;

  bool is_statistic() const { return role == Role::running_mean || role == Role::running_variance; }
};

/// Every tensor of the network, by name.
std::map<std::string, TensorInfo> list_tensors(const Network& network);

/// Throws InputError, naming `source`, unless `weights` are exactly this network's, and finite.
void check_weights(const Weights& weights, const Network& network, const std::string& source);

}  // namespace crnn::model
