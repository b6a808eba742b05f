#include "tests/ctc/support/far_rows.h"

namespace crnn::ctc::testing {
namespace {

// Moves the rows apart on the way in and together on the way out. The gradient's rows lie right
// after the logits', so that one reservation serves both.
class FarRows : public Backend {
 public:
  FarRows(Backend& inner, std::byte* memory, Strides far)
      : inner_(inner), memory_(memory), far_(far) {}

  void compute(const Problem& problem, const Outputs& outputs,
               const Gradients& gradients) override {
    const std::int64_t bytes = bytes_of(problem.type);
    const std::int64_t row_bytes = problem.classes * bytes;
    const auto copy_rows = [&](const void* from, Strides from_strides, void* to, Strides strides) {
      for (std::int64_t t = 0; t < problem.frames; ++t) {
        for (std::int64_t n = 0; n < problem.batch; ++n) {
          const auto* row = static_cast<const std::byte*>(from) + from_strides.row(t, n) * bytes;
          inner_.overwrite(static_cast<std::byte*>(to) + strides.row(t, n) * bytes,
                           inner_.download(row, row_bytes));
        }
      }
    };
    Problem spread = problem;
    spread.logits = memory_;
    spread.strides = far_;
    std::byte* gradient = memory_ + row_bytes;
    copy_rows(problem.logits, problem.strides, memory_, far_);
    inner_.compute(spread, outputs, {gradients.upstream, gradient, far_});
    if (problem.with_gradient) copy_rows(gradient, far_, gradients.logits, gradients.strides);
  }

  void* upload(const Bytes& bytes) override { return inner_.upload(bytes); }
  Bytes download(const void* buffer, std::size_t size) override {
    return inner_.download(buffer, size);
  }

 private:
  Backend& inner_;
  std::byte* memory_;
  Strides far_;
};

}  // namespace

Verdict check_far_rows(Backend& backend) {
  Case input = make_case(3, 5, {{1, 2}, {3}, {4, 4}});
  input.type = Scalar::bf16;
  const std::int64_t near = 2 * input.classes;
  const std::int64_t far = (std::int64_t{1} << 30) + 1000;
  auto* memory = static_cast<std::byte*>(backend.reserve((2 * far + 3 * near) * 2));
  Verdict verdict;
  for (const Strides strides : {Strides{far, near}, Strides{near, far}}) {
    FarRows spread(backend, memory, strides);
    if (verdict.failure.empty()) verdict = check(spread, input);
  }
  return verdict;
}

}  // namespace crnn::ctc::testing
