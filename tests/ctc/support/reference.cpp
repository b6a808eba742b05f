#include "tests/ctc/support/reference.h"

#include <algorithm>
#include <cmath>

namespace crnn::ctc::testing {
namespace {

using Matrix = std::vector<std::vector<double>>;
constexpr double kLogZero = -static_cast<double>(kInfinity);

// Returns the log-likelihood and, if that is finite, adds the class posteriors to [T, C] zeros.
using Method = double (*)(const Matrix& log_probabilities, const Target& target, std::int64_t blank,
                          Matrix& posteriors);

double log_add(double a, double b) {
  if (a < b) std::swap(a, b);
  return b == kLogZero ? a : a + std::log1p(std::exp(b - a));
}

// [T, S]: the log-probability of reaching each state, before the frame's own emission.
Matrix sweep(const Matrix& log_probabilities, const Target& states, bool backwards) {
  const std::int64_t frames = std::ssize(log_probabilities);
  const std::int64_t count = std::ssize(states);
  const std::int64_t step = backwards ? -1 : 1;
  Matrix reach(frames, std::vector<double>(count, kLogZero));
  std::int64_t t = backwards ? frames - 1 : 0;
  for (std::int64_t s = 0; s < std::min<std::int64_t>(2, count); ++s) {
    reach[t][backwards ? count - 1 - s : s] = 0;
  }
  for (; t + step >= 0 && t + step < frames; t += step) {
    for (std::int64_t from = 0; from < count; ++from) {
      const double leaving = reach[t][from] + log_probabilities[t][states[from]];
      for (std::int64_t jump = 0; jump <= 2; ++jump) {
        const std::int64_t to = from + jump * step;
        if (to < 0 || to >= count || (jump == 2 && states[to] == states[from])) continue;
        reach[t + step][to] = log_add(reach[t + step][to], leaving);
      }
    }
  }
  return reach;
}

double by_recursion(const Matrix& log_probabilities, const Target& target, std::int64_t blank,
                    Matrix& posteriors) {
  if (log_probabilities.empty()) return target.empty() ? 0 : kLogZero;
  Target states(2 * target.size() + 1, blank);
  for (std::size_t i = 0; i < target.size(); ++i) states[2 * i + 1] = target[i];
  const Matrix before = sweep(log_probabilities, states, false);
  const Matrix after = sweep(log_probabilities, states, true);
  const auto through = [&](std::size_t t, std::size_t s) {
    return before[t][s] + log_probabilities[t][states[s]] + after[t][s];
  };
  double total = kLogZero;
  for (std::size_t s = 0; s < states.size(); ++s) total = log_add(total, through(0, s));
  if (total == kLogZero) return total;
  for (std::size_t t = 0; t < posteriors.size(); ++t) {
    for (std::size_t s = 0; s < states.size(); ++s) {
      posteriors[t][states[s]] += std::exp(through(t, s) - total);
    }
  }
  return total;
}

bool next_path(Target& path, std::int64_t classes) {
  for (std::int64_t& c : path) {
    if (++c < classes) return true;
    c = 0;
  }
  return false;
}

double by_enumeration(const Matrix& log_probabilities, const Target& target, std::int64_t blank,
                      Matrix& posteriors) {
  Target path(log_probabilities.size(), 0);
  double total = 0;
  do {
    Target spelled = path;
    spelled.erase(std::unique(spelled.begin(), spelled.end()), spelled.end());
    std::erase(spelled, blank);
    if (spelled != target) continue;
    double probability = 1;
    for (std::size_t t = 0; t < path.size(); ++t) {
      probability *= std::exp(log_probabilities[t][path[t]]);
    }
    total += probability;
    for (std::size_t t = 0; t < path.size(); ++t) posteriors[t][path[t]] += probability;
  } while (next_path(path, path.empty() ? 0 : std::ssize(log_probabilities[0])));
  for (std::vector<double>& frame : posteriors) {
    for (double& posterior : frame) posterior /= total;
  }
  return std::log(total);
}

Matrix log_softmax(const Case& input, std::int64_t n) {
  Matrix rows(input.input_lengths[n], std::vector<double>(input.classes));
  for (std::int64_t t = 0; t < std::ssize(rows); ++t) {
    std::vector<double>& row = rows[t];
    for (std::int64_t c = 0; c < input.classes; ++c) {
      row[c] = rounded(input.logits[input.index(t, n, c)], input.type);
    }
    const double max = *std::max_element(row.begin(), row.end());
    double sum = 0;
    for (double& value : row) sum += std::exp(value -= max);
    const double log_sum = std::log(sum);
    for (double& value : row) value -= log_sum;
  }
  return rows;
}

void solve_sample(const Case& input, std::int64_t n, Method method, Result& result) {
  const Matrix rows = log_softmax(input, n);
  Matrix posteriors(rows.size(), std::vector<double>(input.classes));
  const bool finite =
      std::none_of(rows.begin(), rows.end(), [](const auto& row) { return std::isnan(row[0]); });
  result.losses[n] = finite ? -method(rows, input.targets[n], input.blank, posteriors) : kNaN;
  result.status[n] = finite ? Status::ok : Status::not_finite;
  if (std::isinf(result.losses[n])) {
    result.status[n] = Status::infeasible;
    if (input.zero_infinity) result.losses[n] = 0;
    return;
  }
  const double scale = finite ? scale_of(input, n) : kNaN;
  for (std::int64_t t = 0; t < std::ssize(rows); ++t) {
    for (std::int64_t c = 0; c < input.classes; ++c) {
      result.gradient[input.index(t, n, c)] = scale * (std::exp(rows[t][c]) - posteriors[t][c]);
    }
  }
}

Result solve(const Case& input, Method method) {
  Result result;
  result.losses.assign(input.batch(), kNaN);
  result.status = input.device_status;
  result.status.resize(input.batch(), Status::ok);
  result.gradient.assign(input.logits.size(), 0);
  const bool mean = input.reduction == Reduction::mean;
  for (std::int64_t n = 0; n < input.batch(); ++n) {
    if (result.status[n] == Status::ok) solve_sample(input, n, method, result);
    result.reduced += result.losses[n] / (mean ? std::max(1.0, 1.0 * input.target_lengths[n]) : 1);
  }
  if (mean) result.reduced /= static_cast<double>(input.batch());
  return result;
}

}  // namespace

Result reference(const Case& input) {
  return solve(input, by_recursion);
}

Result brute_force(const Case& input) {
  return solve(input, by_enumeration);
}

double scale_of(const Case& input, std::int64_t n) {
  if (input.reduction == Reduction::none) return input.upstream[n];
  if (input.reduction == Reduction::sum) return input.upstream[0];
  return input.upstream[0] / (std::max(1.0, 1.0 * input.target_lengths[n]) * input.batch());
}

}  // namespace crnn::ctc::testing
