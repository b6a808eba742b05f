#pragma once

#include <span>

#include "ctc/decode/greedy.h"
#include "data/image/line/scale.h"
#include "model/backends/backend.h"
#include "model/read/decoding.h"
#include "model/read/reading.h"
#include "model/read/word_scripts.h"

namespace crnn::model {

struct ReadOptions {
  int batch_size = 16;
  int threads = 1;
  Decoding decoding = {};
  bool keep_logits = false;
  std::optional<Calibration> calibration = {};
};

/// Turns line images into text. Validation, `eval`, `predict` and the C API all go through it.
class Reader {
 public:
  /// How many lines callers should pass to `read` at once. It is enough to form batches of similar
  /// width.
  static constexpr std::size_t kWindow = 512;

  Reader(ModelSpec spec, Backend backend, ReadOptions options = {});

  const ModelSpec& spec() const { return spec_; }

  /// Decodes an image file's bytes, and applies the model's preprocessing. Throws InputError,
  /// naming `source`.
  data::ScaledImage prepare(std::string_view bytes, const std::string& source) const;

  /// Batches the lines by width, and gives their readings in the order of `lines`.
  std::vector<Reading> read(std::span<const data::ScaledImage> lines) const {
    return read(lines, options_.decoding);
  }
  std::vector<Reading> read(std::span<const data::ScaledImage> lines, const Decoding& decoding,
                            std::span<const Text> typed = {}) const;

  /// The same, but a line whose entry in `typed` is not empty gets that text, with confidence 1,
  /// and the model only places its characters.
  std::vector<Reading> read(std::span<const data::ScaledImage> lines,
                            std::span<const Text> typed) const {
    return read(lines, options_.decoding, typed);
  }

 private:
  std::vector<Reading> read_once(std::span<const data::ScaledImage> lines, const Decoding& decoding,
                                 std::span<const Text> typed) const;
  Reading place(Array logits, const data::ScaledImage& image, const Text& typed) const;
  int column_of(const ctc::Emission& emission, const data::ScaledImage& image, int frames) const;
  Reading decode(Array logits, const data::ScaledImage& image, const Decoding& decoding) const;

  ModelSpec spec_;
  Backend backend_;
  ReadOptions options_;
  int frame_stride_;
  std::optional<WordScripts> word_scripts_;
};

}  // namespace crnn::model
