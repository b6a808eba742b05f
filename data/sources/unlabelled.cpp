#include "data/sources/unlabelled.h"

#include <algorithm>
#include <functional>

#include "data/image/codecs/decode.h"
#include "data/system/random.h"

namespace crnn::data {
namespace {

/// A sample's key is its image's path.
struct ImageStore final : Store {
  Place place(const Sample& sample) const override { return {sample.key}; }
  std::string image_file(const Sample& sample) const override { return sample.key; }
};

void for_each_unlisted(std::span<const FolderIndex> folders, const Listing& listing,
                       const std::function<void(std::string)>& visit) {
  std::vector<std::uint64_t> known;
  known.reserve(listing.samples.size() + listing.rejected.size());
  for (const Sample& sample : listing.samples) known.push_back(fingerprint(sample.image_file()));
  for (const Rejection& rejection : listing.rejected)
    known.push_back(fingerprint(rejection.place.file));
  std::ranges::sort(known);
  const auto is_known = [&](const std::string& path) {
    return std::ranges::binary_search(known, fingerprint(path));
  };
  for (const FolderIndex& folder : folders) {
    const std::filesystem::path whole = std::filesystem::absolute(folder.path).lexically_normal();
    for (const std::string& name : folder.names) {
      if (!is_image_name(name)) continue;
      std::string image = join_path(folder.path, name);
      if (!is_known(image) && !is_known(whole / name)) visit(std::move(image));
    }
  }
}

}  // namespace

void warn_of_unlabelled_images(std::span<const FolderIndex> folders, const Listing& listing,
                               const Log& log) {
  std::size_t count = 0;
  std::string first;
  for_each_unlisted(folders, listing, [&](std::string image) {
    if (count++ == 0) first = std::move(image);
  });
  if (count > 0)
    log.warn("{} image(s) have no label and are not used; the first is {}", count, first);
}

void add_unlabelled_images(std::span<const FolderIndex> folders, Listing& listing, const Log& log) {
  if (std::ranges::any_of(listing.samples, &Sample::region)) {
    return warn_of_unlabelled_images(folders, listing, log);
  }
  std::erase_if(listing.rejected, [](const Rejection& rejection) {
    return rejection.fault == Fault::missing_label && is_image_name(rejection.place.file);
  });
  const auto store = std::make_shared<ImageStore>();
  int number = 0;
  for_each_unlisted(folders, listing, [&](std::string image) {
    listing.samples.push_back({store, std::move(image), {}, number++});
  });
}

}  // namespace crnn::data
