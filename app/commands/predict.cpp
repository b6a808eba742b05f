#include <algorithm>
#include <fstream>
#include <iostream>

#include <spdlog/spdlog.h>

#include "app/commands/commands.h"
#include "data/image/decode.h"
#include "data/io/file.h"
#include "data/io/input_error.h"
#include "data/prefetcher.h"
#include "data/sources/discover.h"

namespace crnn {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kStandardInput = "-";

/// The arguments with folders replaced by their images. `-` stays, to be read as it comes.
std::vector<std::string> expand_inputs(const std::vector<std::string>& inputs) {
  std::vector<std::string> paths;
  bool any_exists = false;
  for (const std::string& input : inputs) {
    std::error_code error;
    any_exists = any_exists || input == kStandardInput || fs::exists(input, error);
    if (!fs::is_directory(input, error)) {
      paths.push_back(input);
      continue;
    }
    const std::size_t before = paths.size();
    for (const Folder& folder : walk_folders(input)) {
      for (const fs::path& file : folder.files) {
        if (is_image_name(file)) paths.push_back(file.string());
      }
    }
    if (paths.size() == before) throw InputError(input + ": there are no images in this folder");
  }
  if (!any_exists) throw InputError(inputs.front() + ": no such file or folder");
  return paths;
}

/// Collects paths, and reads and writes them a window at a time, so that memory stays flat.
class Predictor {
 public:
  Predictor(const PredictCommand& command, const Model& model, const Compute& compute,
            std::ostream& out)
      : recognizer_(model, compute, command.batch_size),
        threads_(compute.threads),
        logits_(command.logits),
        out_(out),
        writer_(out, command.format) {}

  void add(std::string path) {
    paths_.push_back(std::move(path));
    if (paths_.size() == Recognizer::kWindow) flush();
  }

  /// Gives the number of inputs that could not be read.
  std::size_t finish() {
    flush();
    return failures_;
  }

 private:
  struct Loaded {
    ScaledImage image;
    std::string error;
  };

  Loaded load(const std::string& path) const {
    const Preprocessing& preprocessing = recognizer_.spec().preprocessing;
    try {
      const cv::Mat image = decode_image(read_file(path), preprocessing.channels, path);
      return {scale_image(image, preprocessing, path), {}};
    } catch (const InputError& error) {
      return {{}, error.what()};
    }
  }

  void flush() {
    const auto loaded =
        parallel_map(paths_.size(), threads_, [&](std::size_t i) { return load(paths_[i]); });
    std::vector<ScaledImage> images;
    for (const Loaded& input : loaded) {
      if (input.error.empty()) images.push_back(input.image);
    }
    const std::vector<Reading> readings = recognizer_.read(images, logits_);
    auto reading = readings.begin();
    for (std::size_t i = 0; i < paths_.size(); ++i) {
      if (loaded[i].error.empty()) {
        writer_.write(paths_[i], *reading++);
      } else {
        spdlog::error("{}", loaded[i].error);
        writer_.write_error(paths_[i], loaded[i].error);
        ++failures_;
      }
    }
    paths_.clear();
    if (!out_.flush())
      throw std::runtime_error("the output cannot be written\n  check the free space");
  }

  Recognizer recognizer_;
  int threads_;
  bool logits_;
  std::ostream& out_;
  PredictionWriter writer_;
  std::vector<std::string> paths_;
  std::size_t failures_ = 0;
};

std::ofstream open_output(const PredictCommand& command) {
  std::error_code error;
  if (is_image_name(command.output) || fs::equivalent(command.output, command.model.name, error)) {
    throw InputError(command.output + ": the output would replace an image or the model",
                     "give -o the name of a text file");
  }
  std::ofstream file(command.output);
  if (!file) {
    throw InputError(command.output +
                     ": cannot be written: " + std::generic_category().message(errno));
  }
  return file;
}

}  // namespace

int run(const PredictCommand& command) {
  if (command.logits && command.format != OutputFormat::jsonl) {
    throw InputError("--logits needs --format jsonl");
  }
  const Model model = open_readable_model(command.model);
  const std::vector<std::string> paths = expand_inputs(command.inputs);
  const Compute compute = start_compute(command.compute).for_reading(command.compute.precision);
  std::ofstream file = command.output.empty() ? std::ofstream() : open_output(command);

  Predictor predictor(command, model, compute, file.is_open() ? file : std::cout);
  for (const std::string& path : paths) {
    if (path != kStandardInput) {
      predictor.add(path);
      continue;
    }
    for (std::string line; std::getline(std::cin, line);) {
      if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
      if (line.ends_with('\r')) line.pop_back();
      if (!line.empty()) predictor.add(line);
    }
  }
  const std::size_t failures = predictor.finish();
  if (failures > 0) spdlog::error("{} input(s) could not be read", failures);
  return failures > 0 ? 1 : 0;
}

}  // namespace crnn
