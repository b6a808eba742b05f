#include <algorithm>

#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>
#include <spdlog/spdlog.h>

#include "app/commands/commands.h"
#include "app/config/load.h"
#include "data/io/file.h"
#include "data/io/input_error.h"
#include "data/prefetcher.h"
#include "data/synth/synth_source.h"
#include "data/text/bidi.h"

namespace crnn {
namespace fs = std::filesystem;

int run(const SynthCommand& command) {
  constexpr int kDefaultLines = 1000;
  const Config config = load_config(split_config_arguments(command.config));
  if (std::error_code error; fs::exists(command.out, error) && !fs::is_empty(command.out, error)) {
    throw InputError(command.out + ": this is not an empty folder", "give --out a new one");
  }
  TextSettings text{config.text.normalize.value_or(Normalization::nfc), Direction::ltr,
                    config.text.lowercase.value_or(false)};
  Corpus corpus(config.synth.text, text, config.data.encoding);
  DirectionVote vote;
  for (const Text& word : corpus.words()) vote.add(word);
  text.direction = config.text.direction.value_or(vote.winner());
  const SynthSource source(config.synth, std::move(corpus), text, config.model.height.value_or(32),
                           config.seed);

  create_folder(command.out);
  const int lines = config.synth.lines.value_or(kDefaultLines);
  parallel_map(lines, config.compute.threads.value_or(available_threads()), [&](std::size_t index) {
    const auto [image, label] = source.render(index);
    std::vector<uchar> png;
    cv::imencode(".png", image, png);
    const std::string stem = (fs::path(command.out) / fmt::format("{:06}", index)).string();
    write_file_atomically(stem + ".png", {reinterpret_cast<const char*>(png.data()), png.size()});
    write_file_atomically(stem + ".gt.txt", to_utf8(label) + "\n");
    return true;
  });
  spdlog::info("wrote {} lines to {}", lines, command.out);
  return 0;
}

}  // namespace crnn
