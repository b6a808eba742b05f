#include "model/evaluate/misfits.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "data/text/edits.h"

namespace crnn::model {
namespace {

/// The median of some values, and their standard deviation as estimated from the median deviation.
struct Spread {
  double middle = 0;
  double deviation = 0;

  explicit Spread(std::vector<double> values) : middle(median_of(values)) {
    for (double& value : values) value = std::abs(value - middle);
    deviation = 1.48 * median_of(values);
  }

  static double median_of(std::vector<double> values) {
    std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
    return values[values.size() / 2];
  }
};

/// How often the model reads each character of the labels rightly.
class Recall {
 public:
  void add(const Text& label, std::span<const data::Edit> edits) {
    for (const char32_t c : label) ++counts_[c].first;
    for (const data::Edit& edit : edits) {
      if (edit.label) ++counts_[label[*edit.label]].second;
    }
  }

  /// Whether the model has yet to learn most of the label's characters, as those of a rare script.
  bool is_new(const Text& label) const {
    const auto is_unknown = [&](char32_t c) {
      return counts_.at(c).second > 0.8 * counts_.at(c).first;
    };
    return 2 * std::ranges::count_if(label, is_unknown) > std::ssize(label);
  }

 private:
  std::map<char32_t, std::pair<double, double>> counts_;  ///< All, and missed.
};

}  // namespace

std::vector<Misfit> find_misfits(std::span<const ScoredLine> lines, std::span<const int> widths) {
  // Less than a word is an ordinary misreading.
  constexpr double kLeastGap = 5;
  constexpr double kLeastGapFraction = 0.1;
  constexpr double kDeviations = 3.5;
  const auto each = [&](const auto& measure) {
    std::vector<double> values(lines.size());
    for (std::size_t i = 0; i < lines.size(); ++i) values[i] = measure(i);
    return values;
  };
  const auto typed =
      each([&](std::size_t i) { return std::max<double>(1, std::ssize(lines[i].label)); });
  const auto read =
      each([&](std::size_t i) { return std::max<double>(1, std::ssize(lines[i].prediction)); });
  const double ratio =
      lines.empty() ? 0 : Spread(each([&](std::size_t i) { return read[i] / typed[i]; })).middle;
  if (ratio < 0.5) return {};  // The model hardly reads anything yet.

  Recall recall;
  const auto errors = each([&](std::size_t i) {
    const std::vector<data::Edit> edits = data::find_edits(lines[i].label, lines[i].prediction);
    recall.add(lines[i].label, edits);
    return static_cast<double>(edits.size()) / std::max(typed[i], read[i]);
  });
  const auto gaps = each([&](std::size_t i) { return read[i] / ratio - typed[i]; });
  const auto longer = each([&](std::size_t i) { return std::max(typed[i], read[i] / ratio); });
  const auto densities = each([&](std::size_t i) { return typed[i] / widths[i]; });
  const Spread error(errors);
  const Spread gap(each([&](std::size_t i) { return gaps[i] / std::sqrt(longer[i]); }));
  const Spread density(densities);

  std::vector<Misfit> misfits;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const double least = std::max({kLeastGap, kLeastGapFraction * longer[i],
                                   kDeviations * gap.deviation * std::sqrt(longer[i])});
    if (gaps[i] >= least) {
      misfits.push_back({i, "the image has more text"});
    } else if (-gaps[i] >= least && densities[i] > 1.3 * density.middle &&
               !recall.is_new(lines[i].label)) {
      // A model also leaves out what is faint, so the image must be too narrow as well.
      misfits.push_back({i, "the image has less text"});
    } else if (longer[i] >= 8 && errors[i] > std::max(0.6, error.middle + 2 * error.deviation) &&
               !recall.is_new(lines[i].label)) {
      misfits.push_back({i, "the image has other text"});
    }
  }
  // So many are a convention, such as leaving out notes or leaders, which the model must learn.
  constexpr std::size_t kAtMostOneIn = 4;
  return misfits.size() > std::max<std::size_t>(1, lines.size() / kAtMostOneIn)
             ? std::vector<Misfit>()
             : misfits;
}

}  // namespace crnn::model
