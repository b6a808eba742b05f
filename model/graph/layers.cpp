#include "model/graph/layers.h"

namespace crnn::model {

Extent Window::apply(Extent input) const {
  const auto along = [](int size, int length, int step, int pad) {
    return size == 0 || size + 2 * pad < length ? 0 : (size + 2 * pad - length) / step + 1;
  };
  return {along(input.height, kernel.height, stride.height, padding.height),
          along(input.width, kernel.width, stride.width, padding.width)};
}

BiLstm::Direction BiLstm::direction(int index) const {
  const char* suffix = index == 0 ? "_l0" : "_l0_reverse";
  return {name + ".weight_ih" + suffix, name + ".weight_hh" + suffix, name + ".bias_ih" + suffix,
          name + ".bias_hh" + suffix};
}

}  // namespace crnn::model
