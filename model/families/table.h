#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/graph/shapes.h"
#include "model/graph/tensor_list.h"

namespace crnn::model {

/// A row of the table of families. Configs and model files call it the `backbone`.
enum class FamilyId : std::size_t {};

/// A family and its sizes.
struct Architecture {
  FamilyId family = {};
  int input_channels = 1;
  int channels = 256;  ///< The output channels of the last convolution.
  int hidden = 256;    ///< The size of each LSTM direction. 0 means no sequence layers.
  int classes = 0;     ///< The number of classes, including the CTC blank.

  bool operator==(const Architecture&) const = default;
};

struct Family {
  std::string_view name;
  Network (*describe)(const Architecture&);
  int min_channels;  ///< With fewer, the first convolution would have no outputs.
  /// The feature extractor's name in EasyOCR's configs, or in the Python module that we export. If
  /// it is empty, the family can be exported to ONNX but not to EasyOCR.
  std::string_view easyocr_name;
};

std::span<const Family> families();

inline const Family& family_of(const Architecture& architecture) {
  return families()[static_cast<std::size_t>(architecture.family)];
}

inline Network network_of(const Architecture& architecture) {
  return family_of(architecture).describe(architecture);
}

inline std::vector<std::string_view> enum_names(FamilyId) {
  std::vector<std::string_view> spellings;
  for (const Family& family : families()) spellings.push_back(family.name);
  return spellings;
}

/// `name` must be in the table.
inline FamilyId family_named(std::string_view name) {
  return data::enum_named<FamilyId>(name).value();
}

}  // namespace crnn::model
