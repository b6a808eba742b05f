#pragma once

#include <memory>

#include "data/dataset/image_cache.h"
#include "data/sources/listing.h"
#include "data/sources/source.h"

namespace crnn::data {

/// Decodes every image, and either fills in the rest of its sample or rejects it. With
/// `for_training`, lines cut from pages are also cached in the second scaling that augmentation
/// uses.
void inspect_images(Listing& listing, const Preprocessing& preprocessing, ImageCache& cache,
                    int workers, bool for_training = false);

/// Gives the lines of inspected samples. All sources that share a cache must use the same
/// preprocessing, apart from its resize filter.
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
