#pragma once

#include <algorithm>
#include <string>
#include <thread>
#include <vector>

#include "ctc/cpu/loss.h"
#include "tests/ctc/support/backend.h"

namespace crnn::ctc::testing {

class CpuBackend : public Backend {
 public:
  CpuBackend(const std::string& instruction_set, std::int64_t threads) {
    execution_.instruction_set = instruction_set;
    if (threads == 1) return;
    execution_.parallel_for = [threads](std::int64_t at_most, const std::function<void()>& worker) {
      std::vector<std::jthread> pool(std::min(threads, at_most));
      for (std::jthread& thread : pool) thread = std::jthread(worker);
    };
  }

  bool checks_on_host() const override { return true; }

  void compute(const Problem& problem, const Outputs& outputs,
               const Gradients& gradients) override {
    void* workspace = poisoned(cpu::workspace_bytes(problem));
    cpu::forward(problem, outputs, workspace, execution_);
    if (problem.with_gradient) cpu::backward(problem, gradients, workspace, execution_);
  }

 private:
  cpu::Execution execution_;
};

}  // namespace crnn::ctc::testing
