#include "ctc/decode/ngram.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace crnn::ctc {
namespace {

using Counts = std::unordered_map<std::u32string, std::size_t>;

/// By length. The longest n-grams, and those that start a line, count their occurrences. The others
/// count the different characters that they follow, since they only serve in a new context.
std::vector<Counts> count_ngrams(std::span<const std::u32string> lines, std::size_t order) {
  std::vector<Counts> counts(order + 1);
  for (const std::u32string& line : lines) {
    const std::u32string text = NgramModel::kLineStart + line + NgramModel::kLineEnd;
    for (std::size_t end = 2; end <= text.size(); ++end) {
      const std::size_t length = std::min(order, end);
      ++counts[length][text.substr(end - length, length)];
    }
  }
  for (std::size_t length = order; length > 1; --length) {
    for (const auto& [ngram, count] : counts[length]) ++counts[length - 1][ngram.substr(1)];
  }
  return counts;
}

double discount_for(const Counts& counts) {
  const auto seen = [&](std::size_t times) {
    return static_cast<double>(std::ranges::count(counts, times, &Counts::value_type::second));
  };
  // The added ones keep a tiny text's discount inside (0, 1).
  return (seen(1) + 1) / (seen(1) + 1 + 2 * (seen(2) + 1));
}

struct Context {
  double total = 0;
  double discounted = 0;  ///< What goes to the shorter context.
};

}  // namespace

double NgramModel::log_probability(std::u32string_view text) const {
  double backoff = 0;
  for (text.remove_prefix(text.size() - std::min(order, text.size())); !text.empty();
       text.remove_prefix(1)) {
    std::u32string key(text);
    if (const auto found = entries.find(key); found != entries.end()) {
      return backoff + found->second.probability;
    }
    key.pop_back();
    if (const auto found = entries.find(key); found != entries.end())
      backoff += found->second.backoff;
  }
  return backoff + entries.at({kUnknown}).probability;
}

NgramModel estimate_ngrams(std::span<const std::u32string> lines, std::size_t order) {
  constexpr float kNever = -227;  // 1e-99, by the custom of ARPA files.
  const std::vector<Counts> counts = count_ngrams(lines, order);
  const double uniform = 1 / static_cast<double>(counts[1].size() + 1);
  NgramModel model{order, {{{NgramModel::kLineStart}, {kNever}}}};
  for (std::size_t length = 1; length <= order; ++length) {
    const double discount = discount_for(counts[length]);
    std::unordered_map<std::u32string, Context> contexts;
    for (const auto& [ngram, count] : counts[length]) {
      Context& context = contexts[ngram.substr(0, length - 1)];
      context.total += static_cast<double>(count);
      context.discounted += discount;
    }
    for (const auto& [ngram, count] : counts[length]) {
      const auto [total, discounted] = contexts.at(ngram.substr(0, length - 1));
      const double shorter =
          length == 1 ? uniform : std::exp(model.entries.at(ngram.substr(1)).probability);
      model.entries[ngram].probability =
          std::log((static_cast<double>(count) - discount + discounted * shorter) / total);
    }
    for (const auto& [text, context] : contexts) {
      const double share = context.discounted / context.total;
      if (text.empty()) {
        model.entries[{NgramModel::kUnknown}].probability = std::log(share * uniform);
      } else {
        model.entries.at(text).backoff = std::log(share);
      }
    }
  }
  return model;
}

}  // namespace crnn::ctc
