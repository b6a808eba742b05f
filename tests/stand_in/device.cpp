// The stand-in's memory, streams and graphs.

#include "tests/stand_in/device.h"

#include <cstring>
#include <map>

#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <c10/core/impl/alloc_cpu.h>
#include <c10/util/ScopeExit.h>

namespace crnn::stand_in {
namespace {

constexpr c10::DeviceType kType = c10::DeviceType::PrivateUse1;

struct Capture {
  std::vector<std::function<void()>> kernels;
  std::map<void*, std::pair<c10::Storage, std::string>> earlier_bytes;
};

// Autograd's thread uses these only while the caller's waits for it.
Counts counts;
std::optional<Capture> capturing;

void free_pinned(void* memory) {
  c10::free_cpu(memory);
}

struct HostMemory final : c10::Allocator {
  explicit HostMemory(c10::Device owner) : device(owner) {}

  c10::DataPtr allocate(std::size_t bytes) override {
    void* memory = c10::alloc_cpu(bytes);
    if (bytes > 0) std::memset(memory, 0xFF, bytes);  // NaN
    if (device.is_cpu()) return {memory, memory, free_pinned, device};
    // A graph's temporaries stay where they are.
    if (capturing) return {memory, device};
    return {memory, memory, c10::free_cpu, device};
  }
  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }

  c10::Device device;
};

struct Guard final : c10::impl::DeviceGuardImplInterface {
  static inline thread_local c10::StreamId current = 0;

  static c10::Stream stream(c10::StreamId id) {
    return c10::Stream(c10::Stream::UNSAFE, {kType, 0}, id);
  }

  c10::DeviceType type() const override { return kType; }
  c10::DeviceIndex deviceCount() const noexcept override { return 1; }
  c10::Device getDevice() const override { return {kType, 0}; }
  c10::Device exchangeDevice(c10::Device) const override { return getDevice(); }
  void setDevice(c10::Device) const override {}
  void uncheckedSetDevice(c10::Device) const noexcept override {}
  c10::Stream getStream(c10::Device) const override { return stream(current); }
  c10::Stream getDefaultStream(c10::Device) const override { return stream(0); }
  c10::Stream getStreamFromGlobalPool(c10::Device, bool) const override { return stream(1); }
  c10::Stream exchangeStream(c10::Stream next) const override {
    return stream(std::exchange(current, next.id()));
  }
  void record(void**, const c10::Stream&, c10::DeviceIndex, c10::EventFlag) const override {}
  void block(void*, const c10::Stream&) const override {}
};

struct Hooks final : at::PrivateUse1HooksInterface {
  bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
  bool isPinnedPtr(const void*) const override { return false; }
  at::Allocator* getPinnedMemoryAllocator() const override {
    static HostMemory pinned(c10::kCPU);
    return &pinned;
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): the device exists before main.
const bool registered = [] {
  c10::register_privateuse1_backend("standin");
  c10::SetAllocator(kType, device_allocator());
  static const c10::impl::DeviceGuardImplRegistrar guard(kType, new Guard());
  at::RegisterPrivateUse1HooksInterface(new Hooks());
  return true;
}();

}  // namespace

at::Allocator* device_allocator() {
  static HostMemory memory({kType, 0});
  return &memory;
}

bool is_pinned(const at::Tensor& tensor) {
  return tensor.storage().data_ptr().get_deleter() == free_pinned;
}

Counts count_during(const std::function<void()>& work) {
  counts = {};
  work();
  return counts;
}

void launch(const std::function<void()>& kernel, int operators) {
  counts.operators += operators;
  if (capturing) capturing->kernels.push_back(kernel);
  kernel();
}

void synchronize() {
  TORCH_CHECK(!capturing, "a capture cannot wait for the device");
  ++counts.syncs;
}

bool is_capturing() {
  return capturing.has_value();
}

void preserve(const at::Tensor& tensor) {
  const c10::Storage& storage = tensor.storage();
  if (!capturing || storage.nbytes() == 0) return;
  const std::string_view bytes(static_cast<const char*>(storage.data()), storage.nbytes());
  capturing->earlier_bytes.try_emplace(storage.mutable_data(), storage, bytes);
}

std::function<void()> capture(const std::function<void()>& work) {
  TORCH_CHECK(Guard::current != 0, "the default stream cannot be captured");
  capturing.emplace();
  const auto undo = c10::make_scope_exit([] {
    for (const auto& [memory, earlier] : capturing->earlier_bytes) {
      earlier.second.copy(static_cast<char*>(memory), earlier.second.size());
    }
    capturing.reset();
  });
  work();
  return [kernels = capturing->kernels] {
    launch([&] {
      for (const auto& kernel : kernels) kernel();
    });
  };
}

}  // namespace crnn::stand_in
