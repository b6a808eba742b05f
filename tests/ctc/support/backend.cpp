#include "tests/ctc/support/backend.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <stdexcept>

#include <sys/mman.h>

#include "ctc/cuda/elements.h"

namespace crnn::ctc::testing {
namespace {

template <class T>
void* upload_values(Backend& backend, const std::vector<T>& values) {
  const auto* begin = reinterpret_cast<const std::byte*>(values.data());
  return backend.upload(Bytes(begin, begin + values.size() * sizeof(T)));
}

template <class T>
std::vector<T> download_values(Backend& backend, const void* buffer, std::size_t count) {
  std::vector<T> values(count);
  if (count == 0) return values;
  std::memcpy(values.data(), backend.download(buffer, count * sizeof(T)).data(), count * sizeof(T));
  return values;
}

Integers upload_integers(Backend& backend, const std::vector<std::int64_t>& values, bool int32) {
  if (!int32) return {upload_values(backend, values), true};
  return {upload_values(backend, std::vector<std::int32_t>(values.begin(), values.end())), false};
}

Problem stage_labels(Backend& backend, const Case& input) {
  constexpr std::int64_t kWildLabel = 2'000'000'000;
  Problem problem;
  for (const Target& target : input.targets) {
    problem.target_extent = input.layout.concatenated
                                ? problem.target_extent + std::ssize(target)
                                : std::max(problem.target_extent, std::ssize(target));
  }
  Target all;
  for (Target target : input.targets) {
    if (!input.layout.concatenated) target.resize(problem.target_extent, kWildLabel);
    all.insert(all.end(), target.begin(), target.end());
  }
  problem.concatenated = input.layout.concatenated;
  problem.max_target_length = problem.target_extent;
  problem.targets = upload_integers(backend, all, input.layout.int32);
  problem.input_lengths = upload_integers(backend, input.input_lengths, input.layout.int32);
  problem.target_lengths = upload_integers(backend, input.target_lengths, input.layout.int32);
  return problem;
}

template <class Element>
Result run_as(Backend& backend, const Case& input, bool with_gradient) {
  const std::int64_t batch = input.batch();
  const std::int64_t row = input.classes + input.layout.row_gap;
  const Strides strides =
      input.layout.batch_first ? Strides{row, input.frames * row} : Strides{batch * row, row};
  std::vector<Element> logits(input.frames * batch * row, Element::from(kNaN));
  for (std::int64_t n = 0; n < batch; ++n) {
    for (std::int64_t t = 0; t < std::min(input.frames, input.input_lengths[n]); ++t) {
      const float* from = &input.logits[input.index(t, n, 0)];
      std::transform(from, from + input.classes, &logits[strides.row(t, n)], Element::from);
    }
  }

  Problem problem = stage_labels(backend, input);
  problem.frames = input.frames;
  problem.batch = batch;
  problem.classes = input.classes;
  problem.logits = upload_values(backend, logits);
  problem.type = input.type;
  problem.strides = strides;
  problem.blank = input.blank;
  problem.reduction = input.reduction;
  problem.zero_infinity = input.zero_infinity;
  problem.with_gradient = with_gradient;

  // Not NaN, which some cases expect.
  const Element unwritten = Element::from(-12288);
  const Outputs outputs{static_cast<float*>(upload_values(backend, std::vector<float>(batch, -1))),
                        static_cast<Status*>(backend.poisoned(batch * sizeof(Status))),
                        static_cast<float*>(upload_values(backend, std::vector<float>(1, -1)))};
  std::vector<float> upstream = input.upstream;
  upstream.resize(input.reduction == Reduction::none ? batch : 1);
  const std::size_t size = with_gradient ? logits.size() : 0;
  // Always time-major, so that it is also tested with strides that differ from the logits'.
  const Gradients gradients{static_cast<float*>(upload_values(backend, upstream)),
                            upload_values(backend, std::vector<Element>(size, unwritten)),
                            {batch * row, row}};
  backend.compute(problem, outputs, gradients);

  Result result;
  const std::vector<float> losses = download_values<float>(backend, outputs.losses, batch);
  result.losses.assign(losses.begin(), losses.end());
  result.status = download_values<Status>(backend, outputs.status, batch);
  result.reduced = download_values<float>(backend, outputs.reduced, 1)[0];
  const std::vector<Element> gradient = download_values<Element>(backend, gradients.logits, size);
  result.gradient.reserve(size);
  for (std::int64_t start = 0; start < std::ssize(gradient); start += row) {
    for (std::int64_t c = 0; c < row; ++c) {
      const float value = gradient[start + c].widen();
      if (c < input.classes) {
        result.gradient.push_back(value);
      } else if (value != unwritten.widen()) {
        throw std::runtime_error("wrote between rows, at element " + std::to_string(start + c));
      }
    }
  }
  return result;
}

}  // namespace

void* Backend::upload(const Bytes& bytes) {
  return buffers_.emplace_back(bytes).data();
}

Bytes Backend::download(const void* buffer, std::size_t size) {
  const auto* begin = static_cast<const std::byte*>(buffer);
  return {begin, begin + size};
}

void* Backend::reserve(std::size_t size) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  return mappings_.emplace_back(start, [size](void* mapped) { munmap(mapped, size); }).get();
}

void Backend::overwrite(void* buffer, const Bytes& bytes) {
  std::memcpy(buffer, bytes.data(), bytes.size());
}

Result run(Backend& backend, const Case& input, bool with_gradient) {
  if (input.type == Scalar::bf16) return run_as<cuda::Bf16>(backend, input, with_gradient);
  if (input.type == Scalar::fp16) return run_as<cuda::Fp16>(backend, input, with_gradient);
  return run_as<cuda::Fp32>(backend, input, with_gradient);
}

}  // namespace crnn::ctc::testing
