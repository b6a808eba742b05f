#include "model/read/align_text.h"

#include <algorithm>
#include <unordered_map>

#include "ctc/decode/align.h"

namespace crnn::model {
namespace {

/// The class that a model would most likely give for `c`, such as a letter without its accent.
std::optional<int> nearest_class(char32_t c, const data::Charset& charset) {
  if (data::is_space(c)) return charset.class_of(U' ');
  const Text base = data::normalize({&c, 1}, data::Normalization::nfd);
  for (const char32_t candidate :
       c + data::to_lower({&c, 1}) + base.substr(0, 1) + data::to_lower(base).substr(0, 1)) {
    if (const std::optional<int> found = charset.class_of(candidate)) return found;
  }
  return std::nullopt;
}

}  // namespace

data::Direction direction_of(TextView typed, data::Direction usual) {
  data::DirectionVote vote;
  for (const TextView word : data::split_words(typed)) vote.add(word);
  return usual == data::Direction::rtl ? usual : vote.winner();
}

std::vector<ctc::Emission> align_text(const ctc::Frames& frames, TextView display,
                                      const data::Charset& charset) {
  // A person corrects what the model misreads, so any letter that it sees may stand for any typed
  // one, at this cost in nats.
  constexpr float kSubstitution = 5;
  constexpr float kLeast = -30;
  if (frames.size() == 0) return std::vector<ctc::Emission>(display.size());

  Text distinct;
  std::unordered_map<char32_t, int> columns;
  std::vector<int> labels;
  for (const char32_t c : display) {
    if (columns.try_emplace(c, static_cast<int>(columns.size()) + 1).second) distinct += c;
    labels.push_back(columns.at(c));
  }
  std::vector<std::optional<int>> classes;
  for (const char32_t c : distinct) classes.push_back(nearest_class(c, charset));

  // Each character needs a frame, and a repeated one a blank as well.
  int needed = static_cast<int>(labels.size());
  for (std::size_t i = 1; i < labels.size(); ++i) needed += labels[i] == labels[i - 1] ? 1 : 0;
  const int repeats = needed / frames.size() + 1;

  const std::optional<int> space = charset.class_of(U' ');
  std::vector<float> values;
  for (int t = 0; t < frames.size() * repeats; ++t) {
    const std::span<const float> frame = frames[t / repeats];
    float any_letter = kLeast;
    for (int k = 1; k < frames.classes; ++k)
      any_letter = k == space ? any_letter : std::max(any_letter, frame[k]);
    values.push_back(std::max(kLeast, frame[0]));
    for (std::size_t i = 0; i < distinct.size(); ++i) {
      const float own = classes[i] ? frame[*classes[i]] : kLeast;
      values.push_back(
          std::max(data::is_space(distinct[i]) ? kLeast : any_letter - kSubstitution, own));
    }
  }
  std::vector<ctc::Emission> emissions =
      ctc::align({values, static_cast<int>(distinct.size()) + 1}, labels);
  emissions.resize(display.size(), emissions.empty() ? ctc::Emission() : emissions.back());
  for (ctc::Emission& emission : emissions) {
    emission.first_frame /= repeats;
    emission.last_frame /= repeats;
  }
  return emissions;
}

}  // namespace crnn::model
