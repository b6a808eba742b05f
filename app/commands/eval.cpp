#include <algorithm>
#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/predict/evaluate.h"
#include "app/report/report.h"
#include "data/io/input_error.h"
#include "data/sources/checks.h"
#include "data/sources/discover.h"
#include "data/sources/file_source.h"
#include "data/sources/rejections.h"
#include "data/text/text_file.h"

namespace crnn {

int run(const EvalCommand& command) {
  constexpr std::size_t kCacheBytes = std::size_t{1} << 30;
  const std::shared_ptr<Ranks> ranks = join_ranks();
  if (!command.report.empty() && !ascii_lower(command.report).ends_with(".html")) {
    throw InputError(command.report + ": the report is a web page", "end its name in .html");
  }
  check_encoding(command.encoding);
  const Model model = open_readable_model(command.model);
  const Compute compute =
      start_compute(command.compute, ranks).for_reading(command.compute.precision);
  const Recognizer recognizer(model, compute, command.batch_size,
                              open_decoding(command.decode, model.spec));

  Listing listing =
      list_samples(command.data, {command.encoding, command.csv_quoting, {}, command.layout});
  canonicalize_labels(listing, model.spec.text);
  const auto cache = std::make_shared<ImageCache>(kCacheBytes);
  inspect_images(listing, model.spec.preprocessing, *cache, compute.threads);
  if (listing.samples.empty()) {
    throw InputError(fmt::format("{}: none of the {} samples can be used:{}", command.data,
                                 listing.rejected.size(), summarize_rejections(listing.rejected)));
  }
  log_rejections(command.data, listing.rejected, listing.samples.size());
  warn_of_unspellable_labels(listing, model.spec.charset);

  const Sources sources = {std::make_shared<FileSource>(std::move(listing.samples), cache)};
  const Evaluation evaluation = merge_shares(read_share(recognizer, sources, compute), *ranks);
  if (!ranks->leads()) return 0;
  if (!command.report.empty()) {
    const auto metrics =
        std::filesystem::path(command.model.name).replace_filename("metrics.jsonl");
    write_report(command.report, {command.model.name, evaluation, sources, model.spec, metrics});
  }
  const Scores& scores = evaluation.scores;
  const nlohmann::ordered_json record = {
      {"samples", scores.samples()}, {"cer", scores.cer()},
      {"wer", scores.wer()},         {"accuracy", scores.accuracy()},
      {"norm_ed", scores.norm_ed()}, {"left_out", listing.rejected.size()}};
  std::cout << (command.json ? record.dump() : describe(scores)) << '\n';

  // A labelled line that could not be read is missing from the score, which a script must notice.
  const bool incomplete = std::ranges::any_of(listing.rejected, [](const Rejection& rejection) {
    return rejection.fault == Fault::missing_image || rejection.fault == Fault::unreadable_image ||
           rejection.fault == Fault::unreadable_label || rejection.fault == Fault::malformed_row;
  });
  return incomplete ? 1 : 0;
}

}  // namespace crnn
