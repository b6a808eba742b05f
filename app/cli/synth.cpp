#include <algorithm>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/cli/commands.h"
#include "app/cli/library_host.h"
#include "app/cli/stop_signal.h"
#include "app/config/load.h"
#include "data/image/codecs/encode.h"
#include "data/image/opencv.h"
#include "data/synth/synth_source.h"
#include "data/system/input_error.h"
#include "data/system/pending_output.h"
#include "data/system/prefetcher.h"
#include "data/text/bidi.h"
#include "model/device/compute.h"

namespace crnn::app {

namespace {

struct SynthCommand {
  std::vector<std::string> config;
  std::string out;
};

void add_flags(CLI::App& app, SynthCommand& command) {
  app.footer("Example:\n  crnn synth synth.text=words.txt synth.fonts=fonts/ --out lines/");
  app.add_option("CONFIG", command.config, "A config, then KEY=VALUE overrides");
  app.add_option("--out", command.out, "A new folder")->required();
}

int run(const SynthCommand& command) {
  constexpr int kDefaultLines = 1000;
  const Config config = load_config(split_config_arguments(command.config), library_host());
  const data::OnProgress check_stop = stoppable();
  data::PendingFolder folder(command.out);
  data::TextSettings text{config.text.normalize.value_or(data::Normalization::nfc),
                          data::Direction::ltr, config.text.lowercase.value_or(false)};
  data::Corpus corpus(config.synth.text, text, config.data.encoding, program_log());
  data::DirectionVote vote;
  for (const Text& word : corpus.words()) vote.add(word);
  text.direction = config.text.direction.value_or(vote.winner());
  data::SynthSettings settings = config.synth;
  const int lines = settings.lines.emplace(config.synth.lines.value_or(kDefaultLines));
  const data::SynthSource source(settings, std::move(corpus), text,
                                 {.height = config.model.height.value_or(32)}, config.seed,
                                 program_log());

  data::parallel_map(lines, model::usable_threads(config.compute.threads, program_log()),
                     [&](std::size_t index) {
                       check_stop(index, lines);
                       const auto [image, label] = source.render(index);
                       const std::string stem = fmt::format("{:06}", index);
                       folder.write(stem + ".png", data::encode_png(data::to_image(image)));
                       folder.write(stem + ".gt.txt", data::to_utf8(label) + "\n");
                       return true;
                     });
  folder.commit();
  spdlog::info("wrote {} lines to {}", lines, command.out);
  return 0;
}

}  // namespace

Action declare_synth(CLI::App& app) {
  return declare<SynthCommand>(app);
}

}  // namespace crnn::app
