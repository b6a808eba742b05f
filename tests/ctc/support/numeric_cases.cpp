// Known answers, the kinds of logits that defeat simpler arithmetic, and the contract's options.
#include <cmath>
#include <numeric>
#include <utility>

#include "tests/ctc/support/cases.h"

namespace crnn::ctc::testing {
namespace {

Case known(std::int64_t frames, std::vector<float> logits, const Target& target, double loss) {
  Case input = make_case(frames, 5, {target});
  input.logits = std::move(logits);
  input.known_loss = loss;
  return input;
}

// Without repeats there are binom(T + L, 2L) alignments, here all equally likely.
Case uniform(std::int64_t frames, std::int64_t length, std::int64_t classes) {
  Target target(length);
  for (std::int64_t i = 0; i < length; ++i) target[i] = 1 + i % (classes - 1);
  Case input = make_case(frames, classes, {target}, 0);
  input.known_loss = frames * std::log(classes) - std::lgamma(frames + length + 1) +
                     std::lgamma(2 * length + 1) + std::lgamma(frames - length + 1);
  return input;
}

Case line(std::int64_t frames, std::int64_t length, std::int64_t classes, float sigma,
          float blank_boost) {
  Case input = make_case(frames, classes, {random_target(length, classes)}, sigma);
  boost(input, 0, blank_boost);
  return input;
}

// A trained model: one alignment stands `margin` above everything else.
Case confident(std::int64_t frames, std::int64_t classes, float margin) {
  Case input = line(frames, frames / 2, classes, 1, 0);
  for (std::int64_t t = 0; t < frames; ++t) {
    input.logit(t, 0, t % 2 == 0 ? 0 : input.targets[0][t / 2]) += margin;
  }
  return input;
}

// The first four are warp-ctc's.
void add_known_answers(std::vector<NamedCase>& cases) {
  const auto add = [&](const char* name, const Case& input) {
    cases.push_back({name, Size::small, [input] { return input; }});
  };
  add("known_two_frames",
      known(2, {0.1F, 0.6F, 0.1F, 0.1F, 0.1F, 0.1F, 0.1F, 0.6F, 0.1F, 0.1F}, {1, 2}, 2.462858));
  add("known_one_frame", known(1, {0, 0, 0, 0, 0}, {1}, 1.6094379));
  add("known_repeat",
      known(3, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, {3, 3}, 7.3557429));
  add("known_negative_logits",
      known(3, {-5, -4, -3, -2, -1, -10, -9, -8, -7, -6, -15, -14, -13, -12, -11}, {2, 3},
            4.9388504));
  add("known_uniform", uniform(12, 5, 7));
  cases.push_back({"known_uniform_long", Size::medium, [] { return uniform(300, 70, 30); }});
}

void add_logit_kinds(std::vector<NamedCase>& cases) {
  cases.push_back({"kind_random", Size::medium, [] { return line(800, 200, 97, 1, 0); }});
  cases.push_back({"kind_blank_plus_8", Size::medium, [] { return line(100, 25, 97, 1, 8); }});
  cases.push_back({"kind_blank_plus_12", Size::medium, [] { return line(800, 200, 7000, 1, 12); }});
  cases.push_back({"kind_sigma_20", Size::medium, [] { return line(400, 100, 97, 20, 0); }});
  cases.push_back({"kind_confident", Size::medium, [] { return confident(40, 7000, 18); }});
  cases.push_back({"kind_equal_classes", Size::medium, [] { return line(3, 1, 100'000, 0, 11); }});
  cases.push_back({"kind_speech", Size::large, [] { return line(2000, 600, 5000, 2, 6); }});
  cases.push_back({"kind_long_target", Size::large, [] { return line(3000, 2100, 40, 1, 0); }});
}

void add_options(std::vector<NamedCase>& cases) {
  const auto add = [&](const std::string& name, const std::function<void(Case&)>& change) {
    Case input = ragged_batch();
    change(input);
    cases.push_back({name, Size::small, [input] { return input; }});
  };
  for (const auto& entry : {std::pair{"none", Reduction::none}, std::pair{"sum", Reduction::sum},
                            std::pair{"mean", Reduction::mean}}) {
    for (const bool zero_infinity : {false, true}) {
      add(std::string("reduction_") + entry.first + (zero_infinity ? "_zero_infinity" : ""),
          [&](Case& input) {
            input.reduction = entry.second;
            input.zero_infinity = zero_infinity;
          });
    }
  }
  add("bf16", [](Case& input) { input.type = Scalar::bf16; });
  add("fp16", [](Case& input) { input.type = Scalar::fp16; });
  add("unusual_layout", [](Case& input) { input.layout = {true, true, true, 3}; });
  add("blank_in_the_middle", [](Case& input) { input.blank = 9; });
  add("blank_last", [](Case& input) { input.blank = input.classes - 1; });
  add("large_offset", [](Case& input) {
    for (float& logit : input.logits) logit += 30000;
  });
  add("log_probabilities", [](Case& input) {
    for (auto row = input.logits.begin(); row != input.logits.end(); row += input.classes) {
      const float sum = std::accumulate(row, row + input.classes, 0.0F,
                                        [](float total, float x) { return total + std::exp(x); });
      for (std::int64_t c = 0; c < input.classes; ++c) row[c] -= std::log(sum);
    }
  });
}

// With an odd number of classes, the nine rows start at every offset from a 16-byte boundary. The
// last frame lies past a sample's length, so that it is filled and not computed.
Case wide_rows(Scalar type, std::int64_t classes) {
  Case input = make_case(3, classes, {{1, classes - 1}, {classes / 2}, {}}, 3);
  input.input_lengths = {3, 3, 2};
  input.type = type;
  // Each end of a row must count, although it lies in a chunk that is not whole.
  input.logit(1, 0, 0) = input.logit(1, 1, classes - 1) = 200;
  return input;
}

}  // namespace

std::vector<NamedCase> wide_row_cases() {
  // More than the 512 classes that the sanitizer runs' blocks take in one turn.
  constexpr std::int64_t kAligned = 528;
  constexpr std::int64_t kMisaligned = 531;
  std::vector<NamedCase> cases;
  for (const auto& entry : {std::pair{"fp32", Scalar::fp32}, std::pair{"bf16", Scalar::bf16},
                            std::pair{"fp16", Scalar::fp16}}) {
    const auto add = [&](const std::string& name, std::int64_t classes, bool batch_first) {
      Case input = wide_rows(entry.second, classes);
      input.layout.batch_first = batch_first;
      cases.push_back({name + entry.first, Size::small, [input] { return input; }});
    };
    add("wide_aligned_", kAligned, false);
    add("wide_misaligned_", kMisaligned, false);
    // The gradient is time-major, so here its rows and the logits' are misaligned differently.
    add("wide_misaligned_unlike_", kMisaligned, true);
  }
  return cases;
}

Case ragged_batch() {
  Case input = make_case(7, 19, {{3, 3, 1, 3}, {}, {2, 2, 2}, {5, 4}}, 2);
  input.input_lengths = {7, 3, 4, 5};
  input.upstream = {0.5F, -2, 3, 1024};
  return input;
}

Case repetitive_batch() {
  Case input = make_case(80, 21, {random_target(40, 4), random_target(25, 3), {7}}, 2);
  input.input_lengths = {80, 61, 5};
  input.reduction = Reduction::mean;
  return input;
}

void add_numeric_cases(std::vector<NamedCase>& cases) {
  add_known_answers(cases);
  add_logit_kinds(cases);
  add_options(cases);
  for (const NamedCase& named : wide_row_cases()) cases.push_back(named);
}

std::vector<NamedCase> all_cases() {
  std::vector<NamedCase> cases;
  add_numeric_cases(cases);
  add_fault_cases(cases);
  return cases;
}

}  // namespace crnn::ctc::testing
