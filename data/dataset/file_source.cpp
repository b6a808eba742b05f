#include "data/dataset/file_source.h"

#include <algorithm>

#include <opencv2/core.hpp>

#include "data/system/input_error.h"
#include "data/system/prefetcher.h"
#include "data/system/random.h"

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

std::optional<Rejection> inspect(Sample& sample, Preprocessing preprocessing, ImageCache& cache,
                                 bool for_training) {
  try {
    const std::optional<std::string> bytes = sample.store->fetch(sample);
    if (!bytes) return {{sample.place(), Fault::missing_image, sample.image() + " does not exist"}};
    sample.content = fingerprint(*bytes);
    sample.page = sample.store->page(sample);
    const ScaledImage image = load(sample, *bytes, preprocessing, cache);
    sample.width = image.width;
    sample.size = image.original;
    const std::vector<std::uint8_t>& values = image.pixels.samples;
    sample.blank = std::equal(values.begin() + 1, values.end(), values.begin());
    if (for_training && sample.page != 0) {
      // Training also scales some lines bilinearly. That version is cached now, since making it
      // later would decode a whole page for each line.
      preprocessing.filter = ResizeFilter::bilinear;
      load(sample, *bytes, preprocessing, cache);
    }
    return std::nullopt;
  } catch (const InputError& error) {
    return {{sample.place(), Fault::unreadable_image, error.what()}};
  }
}

/// Splits the samples into chunks for the threads, and returns each chunk's start followed by the
/// end of the last. A page's lines stay in one chunk, so that only one thread decodes the page.
std::vector<std::size_t> chunk_starts(const std::deque<Sample>& samples) {
  constexpr std::size_t kUsualChunk = 64;
  std::vector<std::size_t> starts = {0};
  for (std::size_t i = 1; i < samples.size(); ++i) {
    const bool on_pages = samples[i].region() != nullptr && samples[i - 1].region() != nullptr;
    if (on_pages ? samples[i].image_file() != samples[i - 1].image_file()
                 : i - starts.back() >= kUsualChunk) {
      starts.push_back(i);
    }
  }
  starts.push_back(samples.size());
  return starts;
}

}  // namespace

void inspect_images(Listing& listing, const Preprocessing& preprocessing, ImageCache& cache,
                    int workers, bool for_training) {
  using Rejections = std::vector<std::optional<Rejection>>;
  const std::size_t count = listing.samples.size();
  const std::vector<std::size_t> starts = chunk_starts(listing.samples);
  Prefetcher<Rejections> chunks(
      [&](std::uint64_t chunk) {
        Rejections rejections;
        for (std::size_t i = starts[chunk]; i < starts[chunk + 1]; ++i) {
          rejections.push_back(inspect(listing.samples[i], preprocessing, cache, for_training));
        }
        return rejections;
      },
      {.workers = workers, .lookahead = 256, .end = starts.size() - 1});
  std::vector<bool> usable;
  while (usable.size() < count) {
    for (std::optional<Rejection>& rejection : chunks.next()) {
      usable.push_back(!rejection);
      if (rejection) listing.rejected.push_back(*std::move(rejection));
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
    // Work has begun, so this is a failure of the run and no longer an InputError.
    throw std::runtime_error(std::string(error.what()) +
                             "\n  it could be read when the data was checked; put it back");
  }
}

}  // namespace crnn::data
