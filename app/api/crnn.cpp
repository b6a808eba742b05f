#include "app/api/crnn.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <stdexcept>

#include <fmt/format.h>

#include "app/api/images.h"
#include "app/api/page_result.h"
#include "app/api/results.h"
#include "data/system/input_error.h"
#include "model/backends/cpu/backend.h"
#include "model/kernels/threads.h"
#include "model/page/read_page.h"
#include "model/read/open_model.h"
#include "model/read/reader.h"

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

struct crnn_results {
  std::vector<crnn::app::api::Line> lines;
};

struct crnn_finder {
  crnn::model::LineFinder finder;
};

struct crnn_page {
  crnn::app::api::PageResult result;
};

namespace crnn::app::api {
namespace {

thread_local std::string last_error;

struct BadArgument : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

void require(bool holds, const char* message) {
  if (!holds) throw BadArgument(message);
}

crnn_status fail(crnn_status status, const char* message) noexcept {
  try {
    last_error = message;
  } catch (const std::bad_alloc&) {
    last_error = "out of memory";  // This is short enough to need no allocation.
  }
  return status;
}

/// Sets `*result` to what `make` gives, or to null if that throws.
template <typename Handle>
crnn_status guarded(Handle** result, const auto& make) noexcept {
  try {
    require(result != nullptr, "the pointer for the result is null");
    *result = nullptr;
    *result = new Handle(make());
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

std::string or_empty(const char* text) {
  return text == nullptr ? "" : text;
}

model::Host host_of(const crnn_options& options) {
  if (options.log == nullptr) return {};
  return {Log([options](Log::Level level, const std::string& message) {
    if (level == Log::Level::debug) return;
    options.log(level >= Log::Level::warning ? 1 : 0, message.c_str(), options.log_data);
  })};
}

int threads_of(const crnn_options& options) {
  require(options.threads >= 0 && options.threads <= 1024, "threads must be from 0 to 1024");
  return options.threads > 0
             ? options.threads
             : std::min(model::kernels::available_processors(), model::kernels::kMostUsefulThreads);
}

crnn_reader open(model::ModelRequest request, const crnn_options* given) {
  const crnn_options options = with_defaults(given, crnn_options_init);
  const int threads = threads_of(options);
  require(options.precision >= CRNN_AUTO && options.precision <= CRNN_INT8,
          "precision must be CRNN_AUTO, CRNN_FP32 or CRNN_INT8");
  request.charset = or_empty(options.charset);
  if (options.height != 0) request.height = options.height;
  const model::Host host = host_of(options);
  const model::Model model = model::open_readable_model(request, host);

  const bool int8 = options.precision == CRNN_AUTO ? model.int8 : options.precision == CRNN_INT8;
  return {model::Reader(model.spec, model::cpu_backend(model, threads, model::int8_if(int8)),
                        {.threads = threads, .calibration = model.calibration}),
          host, data::to_utf8(model.spec.charset.characters()), threads};
}

crnn_decoder open_decoder(const crnn_reader* reader, const crnn_decoder_options* given) {
  require(reader != nullptr, "the reader is null");
  const crnn_decoder_options options = with_defaults(given, crnn_decoder_options_init);
  require(options.beam >= 0 && options.beam <= 10'000, "beam must be from 0 to 10000");
  require(options.n_best >= 1 && options.n_best <= 1000, "n_best must be from 1 to 1000");
  require(std::abs(options.lm_weight) <= 100 && std::abs(options.lm_bonus) <= 100,
          "lm_weight and lm_bonus must be within 100 of 0");
  model::DecodeOptions decode{.beam = {},
                              .n_best = options.n_best,
                              .lm = or_empty(options.lm),
                              .lm_weight = options.lm_weight,
                              .lm_bonus = options.lm_bonus,
                              .words = or_empty(options.words),
                              .allow = {},
                              .block = or_empty(options.block)};
  if (options.beam > 0) decode.beam = options.beam;
  if (options.allow != nullptr) decode.allow = options.allow;
  if (options.lang != nullptr) decode.lang = options.lang;
  return {model::open_decoding(decode, reader->reader.spec(), reader->host), reader->charset};
}

/// `first` is the index of the first image in the whole call.
void read_window(const crnn_reader& reader, const model::Decoding& decoding,
                 std::span<const crnn_image> images, std::size_t first, std::span<Line> lines) {
  const data::Preprocessing& preprocessing = reader.reader.spec().preprocessing;
  std::vector<data::ScaledImage> scaled(images.size());
  model::kernels::Threads(reader.threads).run(std::ssize(images), [&](std::int64_t i) {
    const std::string source = name_of(images[i], first + i);
    try {
      scaled[i] = data::scale_image(load_image(images[i], preprocessing.channels, source).pixels,
                                    preprocessing, source);
    } catch (const InputError& error) {
      lines[i].fail(error.what());
    }
  });
  std::erase_if(scaled, [](const data::ScaledImage& image) { return image.width == 0; });
  const std::vector<model::Reading> readings = reader.reader.read(scaled, decoding);
  auto reading = readings.begin();
  for (Line& line : lines) {
    if (line.view().error == nullptr) line.set(*reading++);
  }
}

crnn_results read(const crnn_reader* reader, const crnn_decoder* decoder, const crnn_image* images,
                  std::size_t count) {
  require(reader != nullptr, "the reader is null");
  require(images != nullptr || count == 0, "the images are null");
  require(decoder == nullptr || decoder->charset == reader->charset,
          "the decoder was opened for another model");
  const model::Decoding greedy;
  crnn_results results{std::vector<Line>(count)};
  for (std::size_t first = 0; first < count; first += model::Reader::kWindow) {
    const std::size_t size = std::min(model::Reader::kWindow, count - first);
    read_window(*reader, decoder != nullptr ? decoder->decoding : greedy, {images + first, size},
                first, std::span(results.lines).subspan(first, size));
  }
  return results;
}

crnn_finder open_finder(const char* name, int order, const crnn_options* given) {
  require(name != nullptr, "the model's path is null");
  require(order >= CRNN_ORDER_AUTO && order <= CRNN_ORDER_COLUMNS,
          "order must be CRNN_ORDER_AUTO, CRNN_ORDER_ROWS or CRNN_ORDER_COLUMNS");
  return {model::LineFinder(model::open_finder_weights(name),
                            static_cast<model::ReadingOrder>(order),
                            threads_of(with_defaults(given, crnn_options_init)))};
}

crnn_page read_page(const crnn_reader* reader, const crnn_decoder* decoder,
                    const crnn_finder* finder, const crnn_image* image) {
  require(reader != nullptr && finder != nullptr && image != nullptr,
          "the reader, the finder or the image is null");
  require(decoder == nullptr || decoder->charset == reader->charset,
          "the decoder was opened for another model");
  const model::ModelSpec& spec = reader->reader.spec();
  data::Page page{.source = name_of(*image, 0)};
  auto [pixels, resolution] = load_image(*image, spec.preprocessing.channels, page.source);
  page.size = pixels.size();
  page.resolution = resolution;
  model::CutPage cut =
      model::cut_page({std::move(pixels), std::move(page)}, &finder->finder, spec, {});
  return {PageResult(model::read_page(std::move(cut), reader->reader, model::TextOrigin::read,
                                      decoder != nullptr ? &decoder->decoding : nullptr)
                         .page)};
}

}  // namespace
}  // namespace crnn::app::api

using namespace crnn::app::api;

const char* crnn_last_error() {
  return last_error.c_str();
}

const char* crnn_version() {
  return CRNN_VERSION;
}

void crnn_options_init(crnn_options* options, size_t size) {
  crnn_options defaults{};
  defaults.size = size;
  if (options != nullptr) copy_shared_members(options, &defaults, size);
}

crnn_status crnn_open(const char* model, const crnn_options* options, crnn_reader** reader) {
  return guarded(reader, [&] {
    require(model != nullptr, "the model's path is null");
    return open({model}, options);
  });
}

crnn_status crnn_open_memory(const void* bytes, size_t size, const crnn_options* options,
                             crnn_reader** reader) {
  return guarded(reader, [&] {
    require(bytes != nullptr, "the model's bytes are null");
    return open({.name = "the model in memory",
                 .bytes = std::string_view(static_cast<const char*>(bytes), size)},
                options);
  });
}

void crnn_close(crnn_reader* reader) {
  delete reader;
}

const char* crnn_charset(const crnn_reader* reader) {
  return reader == nullptr ? "" : reader->charset.c_str();
}

void crnn_decoder_options_init(crnn_decoder_options* options, size_t size) {
  const crnn::model::DecodeOptions usual;
  crnn_decoder_options defaults{};
  defaults.size = size;
  defaults.n_best = usual.n_best;
  defaults.lm_weight = usual.lm_weight;
  defaults.lm_bonus = usual.lm_bonus;
  if (options != nullptr) copy_shared_members(options, &defaults, size);
}

crnn_status crnn_decoder_open(const crnn_reader* reader, const crnn_decoder_options* options,
                              crnn_decoder** decoder) {
  return guarded(decoder, [&] { return open_decoder(reader, options); });
}

void crnn_decoder_close(crnn_decoder* decoder) {
  delete decoder;
}

crnn_status crnn_read(const crnn_reader* reader, const crnn_decoder* decoder,
                      const crnn_image* images, size_t count, crnn_results** results) {
  return guarded(results, [&] { return read(reader, decoder, images, count); });
}

const crnn_line* crnn_results_line(const crnn_results* results, size_t index) {
  return results != nullptr && index < results->lines.size() ? &results->lines[index].view()
                                                             : nullptr;
}

void crnn_results_free(crnn_results* results) {
  delete results;
}

crnn_status crnn_finder_open(const char* model, int order, const crnn_options* options,
                             crnn_finder** finder) {
  return guarded(finder, [&] { return open_finder(model, order, options); });
}

void crnn_finder_close(crnn_finder* finder) {
  delete finder;
}

crnn_status crnn_read_page(const crnn_reader* reader, const crnn_decoder* decoder,
                           const crnn_finder* finder, const crnn_image* image, crnn_page** page) {
  return guarded(page, [&] { return read_page(reader, decoder, finder, image); });
}

const crnn_page_line* crnn_page_line_at(const crnn_page* page, size_t index) {
  return page != nullptr && index < page->result.lines().size() ? &page->result.lines()[index]
                                                                : nullptr;
}

void crnn_page_free(crnn_page* page) {
  delete page;
}
