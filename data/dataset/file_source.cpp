#include "data/dataset/file_source.h"

#include <opencv2/core.hpp>

#include "data/base/input_error.h"
#include "data/base/prefetcher.h"
#include "data/base/random.h"

namespace crnn::data {
namespace {

std::uint64_t cache_key(const Sample& sample, const Preprocessing& preprocessing) {
  return Random{sample.content, static_cast<std::uint64_t>(preprocessing.filter)}.next();
}

ScaledImage load(const Sample& sample, std::string_view bytes, const Preprocessing& preprocessing,
                 ImageCache& cache) {
  const std::uint64_t key = cache_key(sample, preprocessing);
  if (auto cached = cache.find(key)) return *cached;
  ScaledImage image = scale_image(sample.store->decode(sample, bytes, preprocessing.channels),
                                  preprocessing, sample.image());
  cache.offer(key, image);
  return image;
}

std::optional<Rejection> inspect(Sample& sample, Preprocessing preprocessing, ImageCache& cache) {
  try {
    const std::optional<std::string> bytes = sample.store->fetch(sample);
    if (!bytes) return {{sample.place(), Fault::missing_image, sample.image() + " does not exist"}};
    sample.content = fingerprint(*bytes);
    const ScaledImage image = load(sample, *bytes, preprocessing, cache);
    sample.width = image.width;
    sample.size = image.original;
    double darkest = 0;
    double lightest = 0;
    cv::minMaxLoc(image.pixels.reshape(1), &darkest, &lightest);
    sample.blank = darkest == lightest;
    if (sample.store->is_sequential()) {
      // Training also shows some lines scaled this way, and would decode a whole page for each.
      preprocessing.filter = ResizeFilter::bilinear;
      load(sample, *bytes, preprocessing, cache);
    }
    return std::nullopt;
  } catch (const InputError& error) {
    return {{sample.place(), Fault::unreadable_image, error.what()}};
  }
}

}  // namespace

void inspect_images(Listing& listing, const Preprocessing& preprocessing, ImageCache& cache,
                    int workers) {
  // A thread takes neighbours together, so that a page is decoded once or twice and not by all.
  constexpr std::size_t kChunk = 64;
  using Verdicts = std::vector<std::optional<Rejection>>;
  const std::size_t count = listing.samples.size();
  Prefetcher<Verdicts> chunks(
      [&](std::uint64_t chunk) {
        Verdicts verdicts;
        for (std::size_t i = chunk * kChunk; i < count && verdicts.size() < kChunk; ++i) {
          verdicts.push_back(inspect(listing.samples[i], preprocessing, cache));
        }
        return verdicts;
      },
      {.workers = workers, .lookahead = 256, .end = (count + kChunk - 1) / kChunk});
  std::vector<bool> usable;
  while (usable.size() < count) {
    for (std::optional<Rejection>& verdict : chunks.next()) {
      usable.push_back(!verdict);
      if (verdict) listing.rejected.push_back(*std::move(verdict));
    }
  }
  listing.keep_if([&](std::size_t position) { return usable[position]; });
}

Line FileSource::line(std::uint64_t index, const Preprocessing& preprocessing) const {
  const Sample& sample = samples_[index];
  if (auto image = cache_->find(cache_key(sample, preprocessing))) return {*image, sample.label};
  try {
    const std::optional<std::string> bytes = sample.store->fetch(sample);
    if (!bytes) throw InputError(sample.image() + " does not exist");
    if (fingerprint(*bytes) != sample.content) throw InputError(sample.image() + " has changed");
    return {load(sample, *bytes, preprocessing, *cache_), sample.label};
  } catch (const InputError& error) {
    // No longer refused input: work has begun.
    throw std::runtime_error(std::string(error.what()) +
                             "\n  it could be read when the data was checked; put it back");
  }
}

}  // namespace crnn::data
