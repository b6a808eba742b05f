#include "model/families/easyocr_stages.h"

namespace crnn::model {

std::string easyocr_conv_name(const std::string& layer) {
  return std::string(kEasyOcrFeatures) + ".ConvNet." + layer;
}

Network easyocr_network(Graph features, const Architecture& architecture) {
  constexpr int kSequenceLayers = 2;
  const int hidden = architecture.hidden;
  int inputs = architecture.channels;
  std::vector<SequenceLayer> sequence;
  for (int i = 0; hidden > 0 && i < kSequenceLayers; ++i) {
    const std::string name = std::string(kEasyOcrSequence) + "." + std::to_string(i);
    sequence.push_back({{name + ".rnn", inputs, hidden}, {name + ".linear", 2 * hidden, hidden}});
    inputs = hidden;
  }
  return {std::move(features), std::move(sequence), {kEasyOcrHead, inputs, architecture.classes}};
}

}  // namespace crnn::model
