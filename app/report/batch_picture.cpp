#include "app/report/batch_picture.h"

#include <algorithm>

#include <opencv2/core.hpp>

#include "data/dataset/training_batch.h"
#include "data/image/codecs/encode.h"
#include "data/image/opencv.h"
#include "data/system/input_error.h"
#include "data/text/text_file.h"

namespace crnn::app {

constexpr const char* kMark = "A batch, drawn by crnn check";

std::string draw_batch(std::vector<data::WeightedSource> sources, const model::ModelSpec& spec,
                       const Config& config) {
  constexpr int kDefaultLines = 24;
  constexpr int kGap = 4;
  const bool endless =
      std::ranges::any_of(sources, [](auto& entry) { return !entry.source->size(); });
  const data::Sampler sampler(std::move(sources), 1, config.seed);
  const std::uint64_t wanted = config.train.batch_size.value_or(kDefaultLines);
  const std::vector<data::Draw> draws =
      sampler.first_draws(endless ? wanted : std::min(wanted, sampler.epoch_size()));
  const data::BatchSettings settings{
      spec.charset, spec.text.direction, spec.preprocessing,
      std::bind_front(model::width_for_frames, model::network_of(spec.architecture)),
      config.data.augment};

  // Each line is padded as a batch of its own. A real batch holds lines of similar width, so it has
  // hardly more padding.
  std::vector<data::ImageBatch> lines;
  int width = 0;
  for (const data::Draw& draw : draws) {
    lines.push_back(data::make_training_batch({&draw, 1}, settings).images);
    width = std::max(width, lines.back().width);
  }
  const int pitch = spec.preprocessing.height + kGap;
  const int type = CV_8UC(spec.preprocessing.channels);
  cv::Mat sheet(pitch * static_cast<int>(lines.size()) - kGap, width, type, cv::Scalar::all(128));
  for (int i = 0; i < std::ssize(lines); ++i) {
    const cv::Mat line(lines[i].height, lines[i].width, type, lines[i].pixels.data());
    line.copyTo(sheet(cv::Rect({0, i * pitch}, line.size())));
  }
  return data::encode_png(data::to_image(sheet), kMark);
}

data::OutputFile open_picture(const std::string& file, const Log& log) {
  if (!data::has_extension(file, {".png"}))
    throw InputError(file + ": the picture is a PNG", "end its name in .png");
  return {file, data::marked_output(kMark, ".png"), log};
}

}  // namespace crnn::app
