#include "data/text/metrics.h"

#include "data/text/edits.h"

namespace crnn::data {

void Scores::add(TextView label, TextView prediction) {
  const std::size_t distance = edit_distance(label, prediction);
  const std::vector<TextView> label_words = split_words(label);
  ++samples_;
  exact_ += distance == 0 ? 1 : 0;
  characters_ += label.size();
  character_errors_ += distance;
  words_ += label_words.size();
  word_errors_ += edit_distance(label_words, split_words(prediction));
  similarity_ += 1 - ratio(distance, std::max(label.size(), prediction.size()));
}

}  // namespace crnn::data
