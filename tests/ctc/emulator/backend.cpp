#include "tests/ctc/emulator/backend.h"

#include <utility>

#include "ctc/arena.h"
#include "ctc/cuda/pipeline.h"
#include "tests/ctc/emulator/lane.h"

namespace crnn::ctc::testing {
namespace {

struct SeparateArrays {
  Backend& backend;

  template <class T>
  T* take(std::int64_t count) {
    return static_cast<T*>(backend.poisoned(count * sizeof(T)));
  }
};

class EmulatedBackend : public Backend {
 public:
  EmulatedBackend(std::unique_ptr<Scheduler> scheduler, Emulation emulation)
      : scheduler_(std::move(scheduler)), stressed_(emulation == Emulation::stressed) {}

  void compute(const Problem& problem, const Outputs& outputs,
               const Gradients& gradients) override {
    const cuda::Workspace workspace = lay_out(problem);
    const cuda::Geometry geometry = stressed_ ? cuda::Geometry{64, 64, 1} : cuda::Geometry{};
    const EmulatedLaunch launch{*scheduler_, stressed_};
    cuda::launch_forward(launch, problem, workspace, outputs, geometry);
    if (problem.with_gradient) {
      cuda::launch_backward(launch, problem, workspace, gradients, geometry);
    }
  }

 private:
  cuda::Workspace lay_out(const Problem& problem) {
    SeparateArrays separate{*this};
    if (stressed_) return {problem, separate};
    Arena arena(poisoned(bytes_for<cuda::Workspace>(problem)));
    return {problem, arena};
  }

  std::unique_ptr<Scheduler> scheduler_;
  bool stressed_;
};

}  // namespace

std::unique_ptr<Backend> make_emulated_backend(std::unique_ptr<Scheduler> scheduler,
                                               Emulation emulation) {
  return std::make_unique<EmulatedBackend>(std::move(scheduler), emulation);
}

}  // namespace crnn::ctc::testing
