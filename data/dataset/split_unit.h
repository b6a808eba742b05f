#pragma once

namespace crnn::data {

/// What stays together when lines are held out.
enum class SplitUnit {
  page,   ///< A page's lines; and elsewhere, the samples of one identity.
  image,  ///< Only copies of an image. A run that was begun so is resumed so.
};

}  // namespace crnn::data
