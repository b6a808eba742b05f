#pragma once

#include <c10/core/ScalarType.h>

#include "app/config/config.h"

namespace crnn {

inline c10::ScalarType scalar_type(Precision precision) {
  if (precision == Precision::fp32) return c10::kFloat;
  return precision == Precision::bf16 ? c10::kBFloat16 : c10::kHalf;
}

}  // namespace crnn
