#pragma once

#include "model/families/table.h"

namespace crnn::model {

// EasyOCR's three stages. Each is a key of its configs, and the prefix of its tensors' names.
inline constexpr const char* kEasyOcrFeatures = "FeatureExtraction";
inline constexpr const char* kEasyOcrSequence = "SequenceModeling";
inline constexpr const char* kEasyOcrHead = "Prediction";

/// The full name of a layer of the feature extractor.
std::string easyocr_conv_name(const std::string& layer);

/// `features`, followed by the two BiLSTM layers and the head that all of EasyOCR's networks have.
Network easyocr_network(Graph features, const Architecture& architecture);

}  // namespace crnn::model
