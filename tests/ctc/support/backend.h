#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "tests/ctc/support/case.h"

namespace crnn::ctc::testing {

using Bytes = std::vector<std::byte>;

// An implementation of the loss together with its memory, which is the host's unless overridden.
class Backend {
 public:
  virtual ~Backend() = default;

  // Whether bad labels and lengths throw, rather than getting a status.
  virtual bool checks_on_host() const { return false; }
  // Runs forward and, if the problem is with_gradient, backward, in a workspace full of NaN.
  virtual void compute(const Problem& problem, const Outputs& outputs,
                       const Gradients& gradients) = 0;

  // A buffer of exactly that size, which lasts as long as the back end.
  virtual void* upload(const Bytes& bytes);
  virtual Bytes download(const void* buffer, std::size_t size);
  // As upload(), but uninitialised. On the host, only the pages that are touched take memory.
  virtual void* reserve(std::size_t size);
  virtual void overwrite(void* buffer, const Bytes& bytes);

  // All bits set: NaN as any float, and -1 as any integer.
  void* poisoned(std::size_t size) { return upload(Bytes(size, std::byte{0xFF})); }

 private:
  std::vector<Bytes> buffers_;
  std::vector<std::shared_ptr<void>> mappings_;
};

// Whatever the loss must not read holds NaN or a wild label, and so do the outputs beforehand.
// Throws if the gaps between the gradient's rows are written.
Result run(Backend& backend, const Case& input, bool with_gradient = true);

}  // namespace crnn::ctc::testing
