#include "tests/ctc/support/check.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "tests/ctc/support/reference.h"

namespace crnn::ctc::testing {
namespace {

constexpr double kLossTolerance = 1e-5;

std::string number(double value, int digits = 9) {
  char text[32];
  std::snprintf(text, sizeof text, "%.*g", digits, value);
  return text;
}

// Never NaN, so that it cannot slip through a comparison.
double distance(double actual, double expected, double unit) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return 0;
  const double error = std::abs(actual - expected) / unit;
  return std::isnan(error) ? kInfinity : error;
}

void fail(Verdict& verdict, const std::string& what, double actual, double expected) {
  if (!verdict.failure.empty()) return;
  verdict.failure = what + " is " + number(actual) + ", not " + number(expected);
}

void compare_loss(Verdict& verdict, const std::string& what, double actual, double expected) {
  const double error = distance(actual, expected, std::max(1.0, std::abs(expected)));
  verdict.loss_error = std::max(verdict.loss_error, error);
  if (error > kLossTolerance || actual < 0) fail(verdict, what, actual, expected);
}

// What storing a gradient in the logits' type may cost.
double storage_error(double value, Scalar type) {
  if (type == Scalar::fp32 || !std::isfinite(value)) return 0;
  return type == Scalar::bf16 ? std::abs(value) * 0x1p-8 : std::abs(value) * 0x1p-11 + 0x1p-25;
}

double with_overflow(double value, Scalar type) {
  const float stored = rounded(static_cast<float>(value), type);
  return std::isinf(stored) ? stored : value;
}

void compare_gradient(Verdict& verdict, const Case& input, const Result& actual,
                      const Result& expected, std::int64_t n) {
  const double scale = std::max(std::abs(scale_of(input, n)), 1e-30);
  for (std::int64_t t = 0; t < input.frames; ++t) {
    const bool exact = t >= input.input_lengths[n] || expected.status[n] != Status::ok;
    for (std::int64_t c = 0; c < input.classes; ++c) {
      const double got = actual.gradient[input.index(t, n, c)];
      const double wanted = with_overflow(expected.gradient[input.index(t, n, c)], input.type);
      const double error = distance(got, wanted, scale);
      verdict.gradient_error = std::max(verdict.gradient_error, error);
      const double allowed =
          exact ? 0 : input.gradient_tolerance + storage_error(wanted, input.type) / scale;
      if (error <= allowed) continue;
      const std::string place = number(t) + ", " + number(n) + ", " + number(c);
      fail(verdict, "gradient[" + place + "]", got, wanted);
      return;
    }
  }
}

bool identical(const std::vector<double>& a, const std::vector<double>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](double x, double y) {
    return same_bits<std::uint64_t>(x) == same_bits<std::uint64_t>(y);
  });
}

bool identical_losses(const Result& a, const Result& b) {
  return identical(a.losses, b.losses) && identical({a.reduced}, {b.reduced}) &&
         a.status == b.status;
}

Verdict check_refusal(Backend& backend, const Case& input) {
  try {
    run(backend, input);
  } catch (const std::invalid_argument& error) {
    const std::string message = error.what();
    if (message.find(input.refusal) != std::string::npos) return {};
    return {"'" + message + "' does not say '" + input.refusal + "'"};
  }
  return {"bad input was accepted"};
}

}  // namespace

std::string Verdict::summary() const {
  return "loss error " + number(loss_error, 2) + ", gradient error " + number(gradient_error, 2);
}

Verdict compare(const Case& input, const Result& actual, const Result& expected) {
  if (actual.losses.size() != expected.losses.size() ||
      actual.gradient.size() != expected.gradient.size()) {
    return {"the results differ in size"};
  }
  Verdict verdict;
  for (std::int64_t n = 0; n < input.batch(); ++n) {
    if (actual.status[n] != expected.status[n]) {
      fail(verdict, "status[" + number(n) + "]", static_cast<int>(actual.status[n]),
           static_cast<int>(expected.status[n]));
    }
    compare_loss(verdict, "loss[" + number(n) + "]", actual.losses[n], expected.losses[n]);
    compare_gradient(verdict, input, actual, expected, n);
  }
  if (input.reduction != Reduction::none) {
    compare_loss(verdict, "the reduced loss", actual.reduced, expected.reduced);
  }
  if (input.known_loss) {
    compare_loss(verdict, "the known loss", actual.losses[0], *input.known_loss);
  }
  return verdict;
}

Verdict check(Backend& backend, const Case& input) {
  if (!input.refusal.empty() && backend.checks_on_host()) return check_refusal(backend, input);
  const Result actual = run(backend, input);
  Verdict verdict = compare(input, actual, reference(input));
  if (verdict.failure.empty() && !identical_losses(actual, run(backend, input, false))) {
    verdict.failure = "the loss differs when no gradient is asked for";
  }
  return verdict;
}

Verdict check_same_bits(Backend& backend, const Case& input) {
  const Result first = run(backend, input);
  for (int variant = 0; variant < 16; ++variant) {
    Case other = input;
    other.layout = {(variant & 1) != 0, (variant & 2) != 0, (variant & 4) != 0, variant / 8 * 3};
    const Result result = run(backend, other);
    if (!identical_losses(first, result) || !identical(first.gradient, result.gradient)) {
      return {"layout " + number(variant) + " gives other bits"};
    }
  }
  return compare(input, first, reference(input));
}

}  // namespace crnn::ctc::testing
