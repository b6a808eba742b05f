#pragma once

#include <string_view>

#include "model/io/element_types.h"

namespace crnn::model::pth {

inline constexpr std::string_view kOrderedDict = "collections.OrderedDict";
inline constexpr std::string_view kRebuildTensor = "torch._utils._rebuild_tensor_v2";
inline constexpr std::string_view kRebuildParameter = "torch._utils._rebuild_parameter";

/// Null unless `name` is a storage class.
const ElementType* element_type(std::string_view name);

/// Returns the full name of a Python class or function on the allow list, as a string with static
/// lifetime. Throws InputError for any other name.
std::string_view allowed_global(std::string_view python_module, std::string_view name);

}  // namespace crnn::model::pth
