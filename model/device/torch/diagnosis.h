#pragma once

#include "model/device/torch/facts.h"

namespace crnn::model {

/// A reason why a card cannot be used.
struct Finding {
  std::string code;  ///< Stable, for scripts. docs/reference/gpus.md lists them.
  std::string cause;
  std::string remedy;

  /// Whether nothing is broken: there is no card, or the user has hidden them all.
  bool is_by_design() const { return code == "no_card" || code == "cards_hidden"; }
};

/// The reason why this build cannot use card number `card`, if there is one. It depends only on
/// `facts`.
std::optional<Finding> diagnose(const Facts& facts, std::size_t card);

Finding failed_self_test(const std::string& device, const std::string& test,
                         const std::string& failure);

/// Formats a version as `13.0`, or as `none`.
std::string cuda_version(int version);
/// Formats a version as `9.20.0`, or as `none`.
std::string cudnn_version(long version);
/// Formats the architectures as `sm_75 sm_80 compute_80`, or as `unknown`.
std::string describe(const CompiledFor& compiled);

}  // namespace crnn::model
