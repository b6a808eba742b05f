// Faults that other CTC libraries have shipped, and inputs at the edges of the contract.
// Uninitialised cells and reads of padding need no case of their own: run() plants NaN in all.
#include <algorithm>
#include <cmath>

#include "tests/ctc/support/cases.h"

namespace crnn::ctc::testing {
namespace {

void add(std::vector<NamedCase>& cases, const std::string& name, const Case& input,
         Size size = Size::small) {
  cases.push_back({name, size, [input] { return input; }});
}

Case perfect_prediction(float margin) {
  Case input = make_case(6, 4, {{1, 1, 2}}, 0);
  const Target path = {1, 0, 1, 2, 2, 0};
  for (std::int64_t t = 0; t < input.frames; ++t) input.logit(t, 0, path[t]) = margin;
  input.known_loss = 0;
  return input;
}

void add_extreme_losses(std::vector<NamedCase>& cases) {
  add(cases, "perfect_prediction", perfect_prediction(100));
  add(cases, "nearly_perfect_prediction", perfect_prediction(17));

  // Each sample's likely alignments add up to 1, give or take a rounding that may fall above it.
  Case certain = make_case(3, 2, std::vector<Target>(12, {1}));
  for (std::int64_t n = 0; n < certain.batch(); ++n) certain.logit(1, n, 0) = -kInfinity;
  add(cases, "loss_is_never_negative", certain);

  Case unlikely = make_case(1, 2, {{1}}, 0);
  unlikely.logit(0, 0, 0) = 200;
  unlikely.known_loss = 200;
  add(cases, "loss_of_200_is_not_floored", unlikely);

  Case infeasible = make_case(4, 3, {{1, 1, 1}, {1, 2, 1, 2, 1}, {1, 2, 2}, {1, 2}});
  infeasible.input_lengths = {4, 4, 4, 1};
  infeasible.known_loss = kInfinity;
  add(cases, "infeasible_is_not_zero", infeasible);
}

void add_masks(std::vector<NamedCase>& cases) {
  const auto masked = [](std::int64_t c, float mask) {
    Case input = make_case(6, 5, {{1, 2}, {3, 1}});
    boost(input, c, mask);
    return input;
  };
  add(cases, "unused_class_masked", masked(4, -kInfinity));
  add(cases, "unused_class_at_lowest_float", masked(4, kLowest));
  add(cases, "needed_class_masked", masked(3, -kInfinity));
  add(cases, "blank_masked", masked(0, -kInfinity));
  Case half = masked(4, -kInfinity);
  half.type = Scalar::fp16;
  add(cases, "fp16_class_masked", half);

  // A float this large has no digits left to tell alignments apart. The loss must still be right,
  // and the gradient a difference of two probabilities.
  Case huge = masked(3, -1e30F);
  huge.targets[1] = {3};
  huge.target_lengths[1] = huge.input_lengths[1] = 1;
  add(cases, "only_alignment_at_minus_1e30", huge);
  Case large = masked(3, -1e9F);
  large.gradient_tolerance = 1;
  add(cases, "needed_class_at_minus_1e9", large);
}

void add_non_finite(std::vector<NamedCase>& cases) {
  const auto spoiled = [](float value, Scalar type) {
    Case input = ragged_batch();
    input.logit(2, 0, 7) = value;   // A class that the target does not use.
    input.logit(1, 2, 18) = value;  // An infeasible sample.
    input.type = type;
    input.reduction = Reduction::mean;
    input.zero_infinity = true;
    return input;
  };
  add(cases, "nan_logit", spoiled(kNaN, Scalar::fp32));
  add(cases, "nan_logit_with_every_bit_set", spoiled(same_bits<float>(0xFFFFFFFFU), Scalar::fp32));
  add(cases, "nan_logit_bf16", spoiled(kNaN, Scalar::bf16));
  add(cases, "nan_logit_fp16", spoiled(kNaN, Scalar::fp16));
  add(cases, "infinite_logit", spoiled(kInfinity, Scalar::fp32));
  add(cases, "infinite_logit_fp16", spoiled(kInfinity, Scalar::fp16));

  // Loss scaling finds its limit by overflow, so an fp16 gradient must not saturate.
  Case scaled = make_case(2, 19, {{1}, {2}}, 0);
  scaled.type = Scalar::fp16;
  scaled.upstream = {0x1p17F, 0x1p20F};
  add(cases, "fp16_gradient_overflows", scaled);

  Case all_masked = ragged_batch();
  std::fill_n(&all_masked.logit(1, 3, 0), all_masked.classes, -kInfinity);
  add(cases, "whole_frame_masked", all_masked);

  Case too_long = make_case(2, 3, {{1, 2, 1}});
  too_long.logit(1, 0, 0) = kNaN;
  too_long.zero_infinity = true;
  add(cases, "nan_logit_with_too_long_a_target", too_long);
}

void add_sizes(std::vector<NamedCase>& cases) {
  add(cases, "empty_targets", make_case(4, 3, {{}, {}}));
  add(cases, "blank_is_the_only_class", make_case(3, 1, {Target{}}));
  add(cases, "no_frames", make_case(0, 3, {{}, {1}}));
  Case no_samples = make_case(3, 3, {});
  no_samples.reduction = Reduction::mean;
  add(cases, "no_samples", no_samples);
  Case zero_lengths = make_case(3, 3, {{}, {1}, {2}});
  zero_lengths.input_lengths = {0, 0, 3};
  add(cases, "zero_input_lengths", zero_lengths);
  add(cases, "one_label_throughout", make_case(85, 2, {Target(40, 1)}), Size::medium);

  Case crowd = make_case(3, 4, {70, {1, 2}});
  crowd.targets[5] = {3};
  crowd.target_lengths[5] = 1;
  crowd.layout.concatenated = true;
  crowd.reduction = Reduction::mean;
  add(cases, "more_samples_than_lanes", crowd, Size::medium);

  // Around the widths of a vector, a warp and a block, and past two blocks.
  for (const std::int64_t length : {15, 16, 31, 32, 255, 256, 511, 512, 1100}) {
    const auto make = [length] {
      return make_case(length + length / 8 + 4, 30,
                       {random_target(length, 30), random_target(length / 2, 30, 2)});
    };
    cases.push_back(
        {"target_of_" + std::to_string(length), length > 512 ? Size::large : Size::medium, make});
  }
}

void add_bad_input(std::vector<NamedCase>& cases) {
  const auto refused = [&](const char* name, const char* refusal, Status status,
                           const std::function<void(Case&)>& spoil) {
    Case input = make_case(4, 5, {{1, 2}, {3, 4}, {2}});
    input.zero_infinity = true;
    input.refusal = refusal;
    input.device_status = {Status::ok, status, Status::ok};
    spoil(input);
    if (input.layout.concatenated) input.device_status.assign(3, status);
    add(cases, name, input);
  };
  refused("label_too_large", "label 1 of sample 1 is 5, outside 0 to 4", Status::bad_label,
          [](Case& input) { input.targets[1][1] = 5; });
  refused("label_beyond_32_bits", "is 4294967297", Status::bad_label,
          [](Case& input) { input.targets[1][1] = (1LL << 32) + 1; });
  refused("label_negative", "is -1", Status::bad_label,
          [](Case& input) { input.targets[1][0] = -1; });
  refused("label_is_blank", "is 0, the blank", Status::bad_label,
          [](Case& input) { input.targets[1][0] = 0; });
  refused("input_length_negative", "input_lengths[1] is -1", Status::bad_length,
          [](Case& input) { input.input_lengths[1] = -1; });
  refused("input_length_too_large", "input_lengths[1] is 5, outside 0 to 4", Status::bad_length,
          [](Case& input) { input.input_lengths[1] = 5; });
  refused("target_length_negative", "target_lengths[1] is -2", Status::bad_length,
          [](Case& input) { input.target_lengths[1] = -2; });
  refused("target_length_too_large", "target_lengths[1] is 3, outside 0 to 2", Status::bad_length,
          [](Case& input) { input.target_lengths[1] = 3; });
  refused("concatenated_total_wrong", "add up to 6", Status::bad_length, [](Case& input) {
    input.layout.concatenated = true;
    input.target_lengths[1] = 3;
  });
  refused("concatenated_lengths_cancel", "target_lengths[0] is -1", Status::bad_length,
          [](Case& input) {
            input.layout.concatenated = true;
            input.target_lengths = {-1, 5, 1};
          });
}

}  // namespace

void add_fault_cases(std::vector<NamedCase>& cases) {
  add_extreme_losses(cases);
  add_masks(cases);
  add_non_finite(cases);
  add_sizes(cases);
  add_bad_input(cases);
}

}  // namespace crnn::ctc::testing
