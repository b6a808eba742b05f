#include "data/dataset/training_batch.h"

#include <algorithm>
#include <cmath>

#include "data/augment/augment.h"
#include "data/text/bidi.h"

namespace crnn::data {
namespace {

/// `easyocr.Reader` shrinks lines without averaging. Training scales this fraction of its lines the
/// same way, so that the model keeps its accuracy when it is exported to EasyOCR.
constexpr double kReaderResizeFraction = 0.25;

/// Most of the stretch is common to all lines of a batch, so that it adds little padding.
double stretch_of(const Draw& draw, const Draw& first, double strength) {
  return std::exp(Random{first.seed, 1}.within(0.08 * strength) +
                  Random{draw.seed, 2}.within(0.02 * strength));
}

int stretched(int width, double stretch) {
  return static_cast<int>(std::lround(width * stretch));
}

int round_up(int width, bool few_widths) {
  return few_widths ? round_up_width(width, 8) : (width + kWidthStep - 1) / kWidthStep * kWidthStep;
}

}  // namespace

TrainingBatch make_training_batch(std::span<const Draw> draws, const BatchSettings& settings,
                                  Shard shard) {
  const bool fixed_width = settings.preprocessing.has_fixed_width();
  TrainingBatch batch;
  std::vector<ScaledImage> images;
  int batch_width = 0;
  for (std::size_t i = 0; i < draws.size(); ++i) {
    const Draw& draw = draws[i];
    const double stretch = stretch_of(draw, draws.front(), settings.augment);
    if (shard.count > 1 && !fixed_width) {
      batch_width =
          std::max(batch_width, stretched(draw.source->expected_width(draw.index), stretch));
    }
    if (i % shard.count != shard.index) continue;

    Random random{draw.seed};
    Preprocessing preprocessing = settings.preprocessing;
    if (settings.augment > 0 && random.chance(kReaderResizeFraction)) {
      preprocessing.filter = ResizeFilter::bilinear;
    }
    const auto [image, label] = draw.source->line(draw.index, preprocessing);
    const Text displayed = to_display_order(label, settings.direction);
    const std::vector<int> classes = settings.charset.encode(displayed);
    batch.targets.insert(batch.targets.end(), classes.begin(), classes.end());
    batch.target_lengths.push_back(static_cast<int>(classes.size()));

    const int padding = image.width - image.pixels.width;
    const int needed = settings.width_for_frames(frames_needed(displayed)) - padding;
    const int wanted = fixed_width ? stretched(image.pixels.width, stretch)
                                   : stretched(image.width, stretch) - padding;
    int width = std::max({wanted, needed, 1});
    if (fixed_width) width = std::min(width, image.width);
    const auto distorted = augmentation_for(preprocessing);
    const double strength = std::min(settings.augment * draw.augment, kMaxAugment);
    images.push_back({distorted(image.pixels, width, strength, random), 0});
    batch_width = std::max(batch_width, fixed_width ? image.width : width + padding);
  }
  if (!fixed_width) batch_width = round_up(batch_width, settings.few_widths);
  for (ScaledImage& image : images) image.width = batch_width;
  batch.images = pack_images(images);
  return batch;
}

}  // namespace crnn::data
