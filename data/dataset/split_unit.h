#pragma once

namespace crnn::data {

/// What stays together when lines are held out.
enum class SplitUnit {
  page,   ///< The lines of a page, or else the samples of one identity.
  image,  ///< Only copies of an image. It is for resuming runs that were split this way.
};

}  // namespace crnn::data
