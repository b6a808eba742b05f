#include "app/api/crnn.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "app/api/calls.h"
#include "app/api/images.h"
#include "app/api/results.h"
#include "data/system/input_error.h"
#include "model/backends/cpu/backend.h"
#include "model/builtin/base_model.h"
#include "model/kernels/threads.h"
#include "model/page/finder/line_finder.h"
#include "model/read/open_model.h"
#include "model/read/reader.h"

struct crnn_results {
  std::vector<crnn::app::api::Line> lines;
};

namespace crnn::app::api {
namespace {

thread_local std::string last_error;

std::string or_empty(const char* text) {
  return text == nullptr ? "" : text;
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
  if (options.pattern != nullptr) decode.pattern = options.pattern;
  return {model::open_decoding(decode, reader->reader.spec(), reader->host), reader->charset};
}

/// A page that is read as one line gives nonsense. A large photograph of one word is still read.
void refuse_page(const data::Image& image, const std::string& source) {
  if (!data::looks_like_page(image.size())) return;
  static const model::LineFinder kFinder(
      model::open_finder_weights(std::string(model::kBaseModelName)), {model::ReadingOrder::rows});
  if (const std::size_t lines = kFinder.find(image, data::Direction::ltr).size(); lines > 1)
    throw InputError(fmt::format("{}: this is a page of {} lines, and not one line", source, lines),
                     "use read_page");
}

/// `first` is the index of the first image in the whole call.
void read_window(const crnn_reader& reader, const model::Decoding& decoding,
                 std::span<const crnn_image> images, std::size_t first, std::span<Line> lines) {
  const data::Preprocessing& preprocessing = reader.reader.spec().preprocessing;
  std::vector<data::ScaledImage> scaled(images.size());
  model::kernels::Threads(reader.threads).run(std::ssize(images), [&](std::int64_t i) {
    const std::string source = name_of(images[i], first + i);
    try {
      const data::Image pixels = load_image(images[i], preprocessing.channels, source).pixels;
      refuse_page(pixels, source);
      scaled[i] = data::scale_image(pixels, preprocessing, source);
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
  const model::Decoding& decoding = decoding_of(*reader, decoder);
  crnn_results results{std::vector<Line>(count)};
  for (std::size_t first = 0; first < count; first += model::Reader::kWindow) {
    const std::size_t size = std::min(model::Reader::kWindow, count - first);
    read_window(*reader, decoding, {images + first, size}, first,
                std::span(results.lines).subspan(first, size));
  }
  return results;
}

}  // namespace

crnn_status fail(crnn_status status, const char* message) noexcept {
  try {
    last_error = message;
  } catch (const std::bad_alloc&) {
    last_error = "out of memory";  // This is short enough to need no allocation.
  }
  return status;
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

const model::Decoding& decoding_of(const crnn_reader& reader, const crnn_decoder* decoder) {
  static const model::Decoding kGreedy;
  require(decoder == nullptr || decoder->charset == reader.charset,
          "the decoder was opened for another model");
  return decoder != nullptr ? decoder->decoding : kGreedy;
}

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
