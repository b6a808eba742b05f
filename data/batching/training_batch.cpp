#include "data/batching/training_batch.h"

#include <algorithm>
#include <cmath>

#include "data/image/augment.h"
#include "data/text/bidi.h"

namespace crnn {
namespace {

/// `easyocr.Reader` shrinks without averaging. A model that has seen some lines scaled its way
/// keeps its accuracy when it is exported there.
constexpr double kReaderResizeShare = 0.25;

}  // namespace

TrainingBatch make_training_batch(std::span<const Draw> draws, const BatchSettings& settings) {
  const bool fixed_width = settings.preprocessing.has_fixed_width();
  // The lines of a batch share most of their stretch, so that it adds little padding.
  const double shared_stretch = Random{draws.front().seed, 1}.within(0.08 * settings.augment);

  TrainingBatch batch;
  std::vector<ScaledImage> images;
  int batch_width = 0;
  for (const Draw& draw : draws) {
    Random random{draw.seed};
    Preprocessing preprocessing = settings.preprocessing;
    if (settings.augment > 0 && random.chance(kReaderResizeShare)) {
      preprocessing.filter = ResizeFilter::bilinear;
    }
    const auto [image, label] = draw.source->line(draw.index, preprocessing);
    const std::vector<int> classes =
        settings.charset.encode(to_display_order(label, settings.direction));
    batch.targets.insert(batch.targets.end(), classes.begin(), classes.end());
    batch.target_lengths.push_back(static_cast<int>(classes.size()));

    const int padding = image.width - image.pixels.cols;
    const double stretch = std::exp(shared_stretch + random.within(0.02 * settings.augment));
    const int needed = settings.width_for_frames(frames_needed(label)) - padding;
    int width = std::max({static_cast<int>(std::lround(image.pixels.cols * stretch)), needed, 1});
    if (fixed_width) width = std::min(width, image.width);
    images.push_back({augment(image.pixels, width, settings.augment, random), 0});
    batch_width = std::max(batch_width, fixed_width ? image.width : width + padding);
  }
  if (!fixed_width) batch_width = (batch_width + kWidthStep - 1) / kWidthStep * kWidthStep;
  for (ScaledImage& image : images) image.width = batch_width;
  batch.images = pack_images(images);
  return batch;
}

}  // namespace crnn
