#include "app/api/results.h"

namespace crnn::app::api {

void Line::set(const model::Reading& reading) {
  texts_.reserve(1 + reading.alternatives.size());  // Reallocating would invalidate `c_str()`.
  view_.text = texts_.emplace_back(data::to_utf8(reading.text)).c_str();
  view_.confidence = reading.confidence;
  view_.calibrated_confidence = reading.calibrated_confidence.value_or(-1);
  for (const auto& [character, confidence, x] : reading.characters) {
    characters_.push_back({character, confidence, x});
  }
  for (const auto& [text, confidence, score] : reading.alternatives) {
    alternatives_.push_back({texts_.emplace_back(data::to_utf8(text)).c_str(), confidence, score});
  }
  view_.characters = characters_.data();
  view_.character_count = characters_.size();
  view_.alternatives = alternatives_.data();
  view_.alternative_count = alternatives_.size();
}

void Line::fail(std::string error) {
  view_.error = texts_.emplace_back(std::move(error)).c_str();
}

}  // namespace crnn::app::api
