#pragma once

#include <cstdint>

namespace crnn::ctc {

// What became of one sample. The last two arise only where the labels are on a GPU, since reading
// them there would synchronise; labels in host memory are checked first and throw instead.
enum class Status : std::int32_t {
  ok = 0,
  infeasible = 1,  // No alignment has any probability: infinite loss, zero gradient.
  not_finite = 2,  // A frame holds NaN, +inf or nothing but -inf: NaN loss and gradient.
  bad_length = 3,  // A length is negative or beyond its tensor: NaN loss, zero gradient.
  bad_label = 4,   // A label is out of range or the blank: NaN loss, zero gradient.
};

}  // namespace crnn::ctc
