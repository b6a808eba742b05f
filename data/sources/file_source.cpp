#include "data/sources/file_source.h"

#include "data/image/decode.h"
#include "data/io/file.h"
#include "data/io/input_error.h"
#include "data/prefetcher.h"
#include "data/random.h"

namespace crnn {
namespace {

std::uint64_t cache_key(const Sample& sample, const Preprocessing& preprocessing) {
  return Random{sample.content, static_cast<std::uint64_t>(preprocessing.filter)}.next();
}

ScaledImage scale_and_cache(std::string_view bytes, const Sample& sample,
                            const Preprocessing& preprocessing, ImageCache& cache) {
  const ScaledImage image = scale_image(decode_image(bytes, preprocessing.channels, sample.image),
                                        preprocessing, sample.image);
  cache.offer(cache_key(sample, preprocessing), image);
  return image;
}

std::optional<Rejection> inspect(Sample& sample, const Preprocessing& preprocessing,
                                 ImageCache& cache) {
  if (std::error_code error; !std::filesystem::exists(sample.image, error)) {
    return Rejection{sample.place, Fault::missing_image, sample.image + " does not exist"};
  }
  try {
    const std::string bytes = read_file(sample.image);
    sample.content = fingerprint(bytes);
    sample.width = scale_and_cache(bytes, sample, preprocessing, cache).width;
    return std::nullopt;
  } catch (const InputError& error) {
    return Rejection{sample.place, Fault::unreadable_image, error.what()};
  }
}

}  // namespace

void inspect_images(Listing& listing, const Preprocessing& preprocessing, ImageCache& cache,
                    int workers) {
  auto verdicts = parallel_map(listing.samples.size(), workers, [&](std::size_t i) {
    return inspect(listing.samples[i], preprocessing, cache);
  });
  auto verdict = verdicts.begin();
  listing.reject_if([&](const Sample&) { return std::move(*verdict++); });
}

Line FileSource::line(std::uint64_t index, const Preprocessing& preprocessing) const {
  const Sample& sample = samples_[index];
  if (auto image = cache_->find(cache_key(sample, preprocessing))) return {*image, sample.label};
  try {
    return {scale_and_cache(read_file(sample.image), sample, preprocessing, *cache_), sample.label};
  } catch (const InputError& error) {
    // No longer refused input: work has begun.
    throw std::runtime_error(std::string(error.what()) +
                             "\n  it could be read when the data was checked; put it back");
  }
}

}  // namespace crnn
