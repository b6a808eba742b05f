#include "model/train/step/parameters.h"

#include <algorithm>

#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/_foreach_copy.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/where.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/autograd.h>
#ifdef CRNN_CUDA
#include <c10/cuda/CUDAStream.h>
#endif

#include "model/train/optim/flat.h"

namespace crnn::model {
namespace {

constexpr std::int64_t kOutcomeSize = 2;

/// Whether Muon should update this tensor. It is meant for matrices that map hidden features to
/// hidden features, which excludes the heads and the first convolution.
bool is_hidden_matrix(const TensorInfo& info) {
  const bool sees_pixels = info.role == Role::convolution && info.shape[1] <= 3;
  return info.shape.size() >= 2 && info.part != Part::head && !sees_pixels;
}

std::span<float> floats_of(const at::Tensor& tensor) {
  return {tensor.data_ptr<float>(), static_cast<std::size_t>(tensor.numel())};
}

}  // namespace

Parameters::Parameters(const Network& network, const Weights& weights,
                       const std::vector<Part>& frozen, at::Device device,
                       const WorkingOptions& working)
    : values_(to_tensors(weights, device)), working_(working_tensors(network, values_, working)) {
  std::int64_t trained_size = 0;
  for (const auto& [name, info] : list_tensors(network)) {
    if (info.is_statistic()) {
      running_statistics_.push_back(values_.at(name));
    } else if (std::ranges::count(frozen, info.part) == 0) {
      trained_.push_back({name, values_.at(name).detach(), {}, is_hidden_matrix(info)});
      trained_size += trained_.back().value.numel();
      working_.at(name).requires_grad_();
    }
  }
  const at::TensorOptions floats = at::device(device).dtype(at::kFloat);
  accepted_statistics_ =
      running_statistics_.empty() ? at::zeros({0}, floats) : at::cat(running_statistics_);
  const std::int64_t statistics_size = accepted_statistics_.numel();
  sums_ = at::zeros({trained_size + statistics_size + kOutcomeSize}, floats);
  gradients_ = sums_.narrow(0, 0, trained_size);
  statistics_ = sums_.narrow(0, trained_size, statistics_size);
  outcome_ = sums_.narrow(0, trained_size + statistics_size, kOutcomeSize);
  const std::vector<at::Tensor> views = views_like(gradients_, values_of(trained_));
  for (std::size_t i = 0; i < trained_.size(); ++i) trained_[i].gradient = views[i];
}

void Parameters::add_gradients(const at::Tensor& loss, const at::Tensor& scale) const {
  std::vector<at::Tensor> inputs;
  inputs.reserve(trained_.size());
  for (const Parameter& parameter : trained_) inputs.push_back(working_.at(parameter.name));
  const std::vector<at::Tensor> found = torch::autograd::grad({loss}, inputs, {scale});

  // A foreach operator is one launch only if its tensors have the same types and strides.
  for (const bool is_fp32 : {true, false}) {
    std::vector<at::Tensor> sums;
    std::vector<at::Tensor> terms;
    for (std::size_t i = 0; i < found.size(); ++i) {
      if ((found[i].scalar_type() == at::kFloat) != is_fp32) continue;
      sums.push_back(flattened(trained_[i].gradient));
      terms.push_back(flattened(found[i]));
    }
    if (sums.empty()) continue;
    at::_foreach_add_(sums, is_fp32 ? terms : views_like(at::cat(terms).to(at::kFloat), sums));
  }
}

void Parameters::sum_over(Ranks& ranks) const {
  if (at::Tensor target = statistics_; target.numel() > 0) at::cat_out(target, running_statistics_);
  if (ranks.size() == 1) return;
#ifdef CRNN_CUDA
  if (sums_.is_cuda() &&
      ranks.sum_on_card(floats_of(sums_), c10::cuda::getCurrentCUDAStream().stream())) {
    return;
  }
#endif
  const at::Tensor on_host = sums_.cpu();
  ranks.sum(floats_of(on_host));
  sums_.copy_(on_host);
}

void Parameters::finish_step(const at::Tensor& finite, int ranks) const {
  if (!running_statistics_.empty()) {
    accepted_statistics_.copy_(at::where(finite, statistics_.div(ranks), accepted_statistics_));
    at::_foreach_copy_(running_statistics_, views_like(accepted_statistics_, running_statistics_));
  }
  std::vector<at::Tensor> copies;
  std::vector<at::Tensor> originals;
  for (const Parameter& parameter : trained_) {
    const at::Tensor& copy = working_.at(parameter.name);
    if (copy.scalar_type() == at::kFloat) continue;
    copies.push_back(flattened(copy.detach()));
    originals.push_back(flattened(parameter.value));
  }
  if (!copies.empty()) at::_foreach_copy_(copies, originals);
  sums_.zero_();
}

}  // namespace crnn::model
