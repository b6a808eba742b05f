#include "model/evaluate/labelled_lines.h"

#include <fmt/format.h>

#include "data/dataset/alphabet.h"
#include "data/dataset/file_source.h"
#include "data/sources/layouts/discover.h"
#include "data/sources/rejections.h"
#include "data/system/input_error.h"

namespace crnn::model {

LabelledEvaluation evaluate_labelled_lines(const std::string& path,
                                           const data::ListingOptions& options,
                                           const Reader& reader, const Compute& compute) {
  constexpr std::size_t kCacheBytes = std::size_t{1} << 30;
  data::Listing listing = data::list_samples(path, options);
  data::canonicalize_labels(listing, reader.spec().text);
  const auto cache = std::make_shared<data::ImageCache>(kCacheBytes);
  data::inspect_images(listing, reader.spec().preprocessing, *cache, compute.threads);
  if (listing.samples.empty()) {
    throw InputError(fmt::format("{}: none of the {} samples can be used:{}", path,
                                 listing.rejected.size(),
                                 data::summarize_rejections(listing.rejected)));
  }
  data::log_rejections(path, listing.rejected, listing.samples.size(), options.log);
  data::warn_of_unspellable_labels(listing, reader.spec().charset, options.log);

  const data::Sources sources = {
      std::make_shared<data::FileSource>(std::move(listing.samples), cache)};
  return {merge_shards(read_shard(reader, sources, compute), *compute.ranks), sources,
          std::move(listing.rejected)};
}

}  // namespace crnn::model
