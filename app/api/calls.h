#pragma once

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>

#include "app/api/crnn.h"
#include "data/system/input_error.h"
#include "model/read/reader.h"

// What the functions of crnn.h share.

struct crnn_reader {
  crnn::model::Reader reader;
  crnn::model::Host host;
  std::string charset;
  int threads;
};

struct crnn_decoder {
  crnn::model::Decoding decoding;
  std::string charset;
};

namespace crnn::app::api {

struct BadArgument : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

inline void require(bool holds, const char* message) {
  if (!holds) throw BadArgument(message);
}

/// Keeps the message for crnn_last_error, and returns `status`.
crnn_status fail(crnn_status status, const char* message) noexcept;

/// Runs `work`, and turns what it throws into a status.
crnn_status guarded(const auto& work) noexcept {
  try {
    work();
    return CRNN_OK;
  } catch (const BadArgument& error) {
    return fail(CRNN_BAD_ARGUMENT, error.what());
  } catch (const InputError& error) {
    return fail(CRNN_BAD_INPUT, error.what());
  } catch (const std::bad_alloc&) {
    return fail(CRNN_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return fail(CRNN_FAILED, error.what());
  } catch (...) {
    return fail(CRNN_FAILED, "the log callback threw an exception");
  }
}

/// Sets `*result` to what `make` gives, or to null if that throws.
template <typename Handle>
crnn_status guarded(Handle** result, const auto& make) noexcept {
  return guarded([&] {
    require(result != nullptr, "the pointer for the result is null");
    *result = nullptr;
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): the other `guarded` catches it.
    *result = new Handle(make());
  });
}

/// Copies the members that both versions of the struct have. A program that was compiled against
/// another version of crnn.h has a struct of another `size`.
template <typename Options>
void copy_shared_members(Options* to, const Options* from, std::size_t size) {
  std::memcpy(to, from, std::min(size, sizeof(Options)));
}

template <typename Options>
Options with_defaults(const Options* given, void (*init)(Options*, std::size_t)) {
  Options options{};
  init(&options, sizeof options);
  if (given == nullptr) return options;
  require(given->size > sizeof given->size, "the options were not set up by their init function");
  copy_shared_members(&options, given, given->size);
  return options;
}

model::Host host_of(const crnn_options& options);
int threads_of(const crnn_options& options);

/// Greedy if `decoder` is null.
const model::Decoding& decoding_of(const crnn_reader& reader, const crnn_decoder* decoder);

}  // namespace crnn::app::api
