#pragma once

#include <functional>

#include "app/config/config.h"
#include "data/batching/sampler.h"
#include "data/image/image_cache.h"
#include "data/sources/listing.h"
#include "data/synth/corpus.h"
#include "model/model.h"

namespace crnn {

/// One entry of data.train or data.val: samples in files, or words to render.
struct DataEntry {
  SourceConfig config;
  Listing listing;
  std::optional<Corpus> corpus;
};
using DataEntries = std::vector<DataEntry>;

/// A config's data with every label and image read. `train` and `check` both start from this, so
/// they cannot disagree.
struct CheckedData {
  ModelSpec spec;  ///< Complete, now that the labels are known.
  DataEntries train;
  DataEntries val;
  std::shared_ptr<ImageCache> cache;
};

/// `spec` is from `choose_spec`, and `base` is what it started from. An unusable sample goes to its
/// listing's rejections. Throws InputError if a source cannot be read at all.
CheckedData check_data(const Config& config, ModelSpec spec, const ModelSpec* base, int threads);

/// Why a run must not start on this data: a source with nothing usable, or more than `max_rejected`
/// of the training samples left out. It ends in the rejections' summary and the remedy.
std::optional<std::string> find_refusal(const CheckedData& data, double max_rejected);

std::size_t count_samples(const DataEntries& entries);
std::deque<Rejection> rejections_of(const DataEntries& entries);
/// The images' fingerprints, sorted and once each.
std::vector<std::uint64_t> contents_of(const DataEntries& entries);
/// Visits every label, and every word to be rendered.
void for_each_text(const DataEntries& entries, const std::function<void(const Text&)>& visit);

/// These take the samples out of `data`.
std::vector<WeightedSource> open_training_sources(CheckedData& data, std::uint64_t seed);
std::vector<std::shared_ptr<const Source>> open_validation_sources(CheckedData& data,
                                                                   std::uint64_t seed);

}  // namespace crnn
