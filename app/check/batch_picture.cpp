#include "app/check/batch_picture.h"

#include <algorithm>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "data/batching/training_batch.h"

namespace crnn {

std::string draw_batch(std::vector<WeightedSource> sources, const ModelSpec& spec,
                       const Config& config) {
  constexpr int kDefaultLines = 24;
  constexpr int kGap = 4;
  const bool endless =
      std::ranges::any_of(sources, [](auto& entry) { return !entry.source->size(); });
  const Sampler sampler(std::move(sources), 1, config.seed);
  const std::uint64_t wanted = config.train.batch_size.value_or(kDefaultLines);
  const std::vector<Draw> draws =
      sampler.survey(endless ? wanted : std::min(wanted, sampler.epoch_size()));
  const BatchSettings settings{spec.charset, spec.text.direction, spec.preprocessing,
                               std::bind_front(width_for_frames, spec.architecture.backbone),
                               config.data.augment};

  // Each is padded alone. A real batch holds lines of like width, and so hardly more padding.
  std::vector<ImageBatch> lines;
  int width = 0;
  for (const Draw& draw : draws) {
    lines.push_back(make_training_batch({&draw, 1}, settings).images);
    width = std::max(width, lines.back().width);
  }
  const int pitch = spec.preprocessing.height + kGap;
  const int type = CV_8UC(spec.preprocessing.channels);
  cv::Mat sheet(pitch * static_cast<int>(lines.size()) - kGap, width, type, cv::Scalar::all(128));
  for (int i = 0; i < std::ssize(lines); ++i) {
    const cv::Mat line(lines[i].height, lines[i].width, type, lines[i].pixels.data());
    line.copyTo(sheet(cv::Rect({0, i * pitch}, line.size())));
  }
  if (sheet.channels() == 3) cv::cvtColor(sheet, sheet, cv::COLOR_RGB2BGR);
  std::vector<uchar> png;
  cv::imencode(".png", sheet, png);
  return {png.begin(), png.end()};
}

}  // namespace crnn
