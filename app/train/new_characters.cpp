#include "app/train/new_characters.h"

#include <algorithm>
#include <map>

#include <nlohmann/json.hpp>

#include "app/predict/recognizer.h"
#include "data/text/edits.h"
#include "model/head.h"

namespace crnn {

void place_new_characters(Model& model, TextView added, std::span<const Draw> draws,
                          const Compute& compute) {
  constexpr int kLinesForEachCharacter = 8;
  std::map<char32_t, int> wanted;
  for (const char32_t c : added) wanted[c] = kLinesForEachCharacter;
  std::vector<ScaledImage> images;
  std::vector<Text> labels;
  for (const Draw& draw : draws) {
    const Line line = draw.source->line(draw.index, model.spec.preprocessing);
    bool useful = false;
    for (auto& [c, lines] : wanted) useful |= line.label.find(c) != Text::npos && lines-- > 0;
    if (!useful) continue;
    images.push_back(line.image);
    labels.push_back(line.label);
  }

  const Charset& charset = model.spec.charset;
  const std::vector<Reading> readings = Recognizer(model, compute.for_reading()).read(images);
  std::map<int, std::vector<int>> read_as;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    for (const auto& [in_label, in_reading] : find_edits(labels[i], readings[i].text)) {
      if (!in_label || !wanted.contains(labels[i][*in_label])) continue;
      const auto other =
          in_reading ? charset.class_of(readings[i].text[*in_reading]) : std::nullopt;
      read_as[*charset.class_of(labels[i][*in_label])].push_back(other.value_or(Charset::kBlank));
    }
  }
  // Machines may round differently, and all ranks must start from the same weights.
  read_as = nlohmann::json::parse(compute.ranks->gather(nlohmann::json(read_as).dump()).front());
  for (const auto& [row, others] : read_as) start_row_from(model, row, others);
}

}  // namespace crnn
