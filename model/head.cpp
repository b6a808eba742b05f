#include "model/head.h"

#include <algorithm>

namespace crnn::model {
namespace {

constexpr float kNewCharacterPenalty = 1;

/// Row i of the result is row `sources[i]` of `array`. Where that is unset, it is the mean of all
/// the listed rows, plus `shift`.
Array gather_rows(const Array& array, const std::vector<std::optional<int>>& sources, float shift) {
  const std::size_t width = array.values.size() / array.shape.front();
  const auto row = [&](int index) { return std::span(array.values).subspan(index * width, width); };
  const auto kept =
      static_cast<float>(sources.size() - std::ranges::count(sources, std::optional<int>()));
  std::vector<float> fresh(width, shift);
  for (const auto& source : sources) {
    for (std::size_t i = 0; source && i < width; ++i) fresh[i] += row(*source)[i] / kept;
  }
  Array result{array.shape, {}};
  result.shape.front() = std::ssize(sources);
  for (const auto& source : sources) {
    const std::span<const float> values = source ? row(*source) : fresh;
    result.values.insert(result.values.end(), values.begin(), values.end());
  }
  return result;
}

}  // namespace

HeadChange resize_head(Model& model, const data::Charset& charset) {
  const data::Charset& base = model.spec.charset;
  HeadChange change;
  std::vector<std::optional<int>> sources = {data::Charset::kBlank};
  bool unchanged_so_far = true;
  for (const char32_t c : charset.characters()) {
    // A charset may list a character twice, and then only one of its rows is trained. As long as
    // the two charsets agree, every row stays in place, including such untrained ones.
    const int index = static_cast<int>(sources.size());
    unchanged_so_far =
        unchanged_so_far && index < base.classes() && base.characters()[index - 1] == c;
    const bool shadowed = charset.class_of(c) != index;
    sources.push_back(unchanged_so_far && shadowed ? index : base.class_of(c));
    if (!shadowed) (base.contains(c) ? change.kept : change.added) += c;
  }
  for (const char32_t c : data::merge_characters({}, base.characters())) {
    if (!charset.contains(c)) change.dropped += c;
  }

  const Linear head = network_of(model.spec.architecture).head;
  Array& weight = model.weights.at(head.weight());
  Array& bias = model.weights.at(head.bias());
  weight = gather_rows(weight, sources, 0);
  bias = gather_rows(bias, sources, -kNewCharacterPenalty);
  model.spec.charset = charset;
  model.spec.architecture.classes = charset.classes();
  return change;
}

void start_row_from(Model& model, int row, std::span<const int> others) {
  std::vector<std::optional<int>> sources(others.begin(), others.end());
  sources.emplace_back();
  const Linear head = network_of(model.spec.architecture).head;
  for (const auto& [name, shift] :
       {std::pair(head.weight(), 0.0F), std::pair(head.bias(), -kNewCharacterPenalty)}) {
    Array& array = model.weights.at(name);
    const std::size_t width = array.values.size() / array.shape.front();
    std::ranges::copy(std::span<const float>(gather_rows(array, sources, shift).values).last(width),
                      &array.values[row * width]);
  }
}

}  // namespace crnn::model
