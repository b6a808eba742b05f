#include "tests/ctc/support/case.h"

#include <random>
#include <utility>

#include "ctc/cuda/elements.h"

namespace crnn::ctc::testing {

Case make_case(std::int64_t frames, std::int64_t classes, std::vector<Target> targets, float sigma,
               unsigned seed) {
  Case input;
  input.frames = frames;
  input.classes = classes;
  input.targets = std::move(targets);
  input.input_lengths.assign(input.batch(), frames);
  for (const Target& target : input.targets) input.target_lengths.push_back(std::ssize(target));
  input.upstream.assign(input.batch() + 1, 1);  // One spare, for the reduced loss of no samples.
  input.logits.resize(frames * input.batch() * classes);
  std::mt19937 generator(seed);
  std::normal_distribution<float> normal;
  for (float& logit : input.logits) logit = sigma * normal(generator);
  return input;
}

Target random_target(std::int64_t length, std::int64_t classes, unsigned seed) {
  std::mt19937 generator(seed);
  Target target(length);
  for (std::int64_t& label : target) {
    label = 1 + static_cast<std::int64_t>(generator()) % (classes - 1);
  }
  return target;
}

void boost(Case& input, std::int64_t c, float amount) {
  for (std::int64_t i = c; i < std::ssize(input.logits); i += input.classes) {
    input.logits[i] += amount;
  }
}

float rounded(float value, Scalar type) {
  if (type == Scalar::bf16) return cuda::Bf16::from(value).widen();
  if (type == Scalar::fp16) return cuda::Fp16::from(value).widen();
  return value;
}

}  // namespace crnn::ctc::testing
