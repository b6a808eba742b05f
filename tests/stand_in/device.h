#pragma once

#include <atomic>
#include <functional>

#include <ATen/core/Tensor.h>

// A second LibTorch device, in host memory, that holds its users to a GPU's rules. A program that
// links it takes every branch that it would take on a card, as far as the calls into CUDA itself,
// which replacements.cpp stands in for.

namespace crnn::stand_in {

inline constexpr const char* kDevice = "standin:0";

struct Counts {
  int operators = 0;  ///< That launch a kernel or a copy. A replayed graph is one.
  int syncs = 0;      ///< The times that the host would wait for the device.
};

Counts count_during(const std::function<void()>& work);

/// Runs `kernel`, and adds it to the graph that is being captured, if any.
void launch(const std::function<void()>& kernel, int operators = 1);

/// Counts a wait for the device, which a capture refuses.
void synchronize();

bool is_capturing();

/// As on a card, `work` has no effect until the result is called, and then uses the same addresses.
std::function<void()> capture(const std::function<void()>& work);

/// Lets a capture put back what its kernels write to `tensor`.
void preserve(const at::Tensor& tensor);

at::Allocator* device_allocator();
bool is_pinned(const at::Tensor& tensor);

}  // namespace crnn::stand_in
