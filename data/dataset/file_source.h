#pragma once

#include <memory>

#include "data/dataset/image_cache.h"
#include "data/sources/listing.h"
#include "data/sources/source.h"

namespace crnn::data {

/// Decodes every image, filling in the rest of its sample, or rejecting it. `for_training` also
/// keeps what augmentation will ask for, where that would be costly to make later.
void inspect_images(Listing& listing, const Preprocessing& preprocessing, ImageCache& cache,
                    int workers, bool for_training = false);

/// Lines from inspected samples. All that share a cache must ask for one model's preprocessing,
/// though with any filter.
class FileSource final : public Source {
 public:
  FileSource(std::deque<Sample> samples, std::shared_ptr<ImageCache> cache)
      : samples_(std::move(samples)), cache_(std::move(cache)) {}

  std::optional<std::uint64_t> size() const override { return samples_.size(); }
  int expected_width(std::uint64_t index) const override { return samples_[index].width; }
  Line line(std::uint64_t index, const Preprocessing& preprocessing) const override;
  std::string name(std::uint64_t index) const override { return samples_[index].image(); }

 private:
  std::deque<Sample> samples_;
  std::shared_ptr<ImageCache> cache_;
};

}  // namespace crnn::data
