#pragma once

#include "model/families/table.h"

namespace crnn::model {

// The names of EasyOCR's three stages. Each is a key in its configs, and the prefix of that stage's
// tensor names.
inline constexpr const char* kEasyOcrFeatures = "FeatureExtraction";
inline constexpr const char* kEasyOcrSequence = "SequenceModeling";
inline constexpr const char* kEasyOcrHead = "Prediction";

/// The full name of a layer of the feature extractor.
std::string easyocr_conv_name(const std::string& layer);

/// `features`, followed by the two BiLSTM layers and the head that all of EasyOCR's networks have.
Network easyocr_network(Graph features, const Architecture& architecture);

}  // namespace crnn::model
