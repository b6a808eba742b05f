#pragma once

#include <functional>

#include "data/dataset/checks.h"
#include "data/dataset/dataset_options.h"
#include "data/dataset/image_cache.h"
#include "data/synth/corpus.h"

namespace crnn::data {

/// One entry of data.train or data.val: samples in files, or words to render.
struct DataEntry {
  SourceOptions options;
  Listing listing;
  std::optional<Corpus> corpus;
};
using DataEntries = std::vector<DataEntry>;

/// Training and validation data, with every label and image read.
struct Dataset {
  DataEntries train;
  DataEntries val;
  std::shared_ptr<ImageCache> cache;
  DataEntries unlabelled = {};
};

/// The text settings, preprocessing and image widths that a model requires of its lines.
struct LineFormat {
  TextSettings text;
  Preprocessing preprocessing;
  WidthForFrames width_for_frames;
  bool for_training = true;  ///< False if the lines are only checked.
};

/// An unusable sample goes to its listing's rejections. Throws InputError if a source cannot be
/// read at all.
Dataset load_dataset(const DatasetOptions& options, const LineFormat& format, std::uint64_t seed,
                     int threads, const Log& log);

/// Returns an error message if a run must not start on this data: a source has no usable sample, or
/// more than the fraction `max_rejected` of the training samples was rejected. The message ends
/// with a summary of the rejections and the remedy.
std::optional<std::string> find_refusal(const Dataset& data, double max_rejected);

std::size_t count_samples(const DataEntries& entries);
std::deque<Rejection> rejections_of(const DataEntries& entries);
/// Visits every label, and every word to be rendered.
void for_each_text(const DataEntries& entries, const std::function<void(const Text&)>& visit);

/// A hash of the samples' images and labels, and of the words to be rendered. It does not depend on
/// paths.
std::uint64_t fingerprint_of(const Dataset& data);

}  // namespace crnn::data
