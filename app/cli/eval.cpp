#include <algorithm>
#include <iostream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "app/cli/commands.h"
#include "app/cli/library_host.h"
#include "app/cli/progress_bar.h"
#include "app/cli/ranks.h"
#include "app/cli/reading.h"
#include "app/cli/shared_flags.h"
#include "app/report/html.h"
#include "app/report/html_report.h"
#include "data/text/text_file.h"
#include "model/builtin/base_model.h"
#include "model/evaluate/fit_calibration.h"
#include "model/evaluate/labelled_lines.h"
#include "model/evaluate/score_pages.h"

namespace crnn::app {
namespace {

struct EvalCommand {
  model::ModelRequest model;
  ReadingFlags reading;
  FinderFlags finding;
  std::string data;
  data::ListingOptions listing;
  model::DecodeOptions decode;
  bool json = false;
  std::string report;
  bool pages = false;
  model::LineOrigin lines = model::LineOrigin::found;
};

void add_flags(CLI::App& app, EvalCommand& command) {
  app.footer("Example:\n  crnn eval runs/lines/best.safetensors lines/val --json");
  add_model_flags(app, command.model);
  app.add_option("DATA", command.data, "A folder of labelled lines, or a label table")->required();
  app.add_flag("--json", command.json, "Print JSON");
  add_listing_flags(app, command.listing);
  add_finder_flags(app, command.finding);
  add_compute_flags(app, command.reading);
  CLI::Option* report =
      app.add_option("--report", command.report, "Write an HTML page of the errors");
  CLI::Option* pages =
      app.add_flag("--pages", command.pages, "Score whole pages, and the finding of their lines");
  add_line_origin_flag(app, command.lines)->needs(pages->excludes(report));
  add_decoding_flags(app, command.decode);
}

int run_on_pages(const EvalCommand& command, const model::Reader& reader,
                 const model::Compute& compute) {
  const auto [scores, lines, without_text, unreadable] =
      model::score_pages(command.data, command.listing,
                         {command.lines, model::TextOrigin::read, compute.threads, program_log(),
                          progress_of("pages"), open_finder(command.finding)},
                         reader, *compute.ranks);
  if (!compute.ranks->leads()) return 0;
  nlohmann::ordered_json record = {{"samples", scores.samples()},
                                   {"left_out", without_text + unreadable}};
  std::vector<std::string> parts;
  if (scores.samples() > 0) {
    record.update({{"cer", scores.cer()}, {"wer", scores.wer()}});
    parts.push_back(fmt::format("CER {:.2f}%, WER {:.2f}% on {} files", 100 * scores.cer(),
                                100 * scores.wer(), scores.samples()));
  }
  if (lines.truths > 0) {
    record.update({{"line_f1", lines.f1()},
                   {"line_precision", lines.precision()},
                   {"line_recall", lines.recall()}});
    parts.push_back(fmt::format("line F1 {:.3f} on {} lines", lines.f1(), lines.truths));
  }
  std::cout << (command.json ? record.dump() : fmt::format("{}", fmt::join(parts, "; "))) << '\n';
  return unreadable > 0 ? 1 : 0;
}

int run(const EvalCommand& command) {
  ensure_program_for(command.reading.compute);
  const std::shared_ptr<model::Ranks> ranks = join_job();
  std::optional<data::OutputFile> report;
  if (!command.report.empty() && ranks->leads()) {
    report = open_page(command.report, program_log());
    for (const std::string& input : {command.model.name, command.data}) report->protect(input);
  }
  data::check_encoding(command.listing.encoding);
  const model::Model model = model::open_readable_model(command.model, library_host());
  const model::Compute compute = start_compute(command.reading.compute, ranks);
  const model::Reader reader =
      open_reader(model, compute, command.reading,
                  {.decoding = model::open_decoding(command.decode, model.spec, library_host())});
  if (command.pages) return run_on_pages(command, reader, compute);

  const auto [evaluation, sources, rejected] =
      model::evaluate_labelled_lines(command.data, command.listing, reader, compute);
  if (!ranks->leads()) return 0;
  const data::Scores& scores = evaluation.scores;
  const nlohmann::ordered_json record = {
      {"samples", scores.samples()},
      {"cer", scores.cer()},
      {"wer", scores.wer()},
      {"accuracy", scores.accuracy()},
      {"norm_ed", scores.norm_ed()},
      {"left_out", rejected.size()},
      {"calibration_error", model::calibration_error(evaluation.lines, model.calibration)}};
  std::cout << (command.json ? record.dump() : model::describe(scores)) << '\n' << std::flush;
  if (report) {
    std::filesystem::path metrics;
    if (command.model.name != model::kBaseModelName)
      metrics = std::filesystem::path(command.model.name).replace_filename("metrics.jsonl");
    report->write(report_page({command.model.name, evaluation, sources, model.spec, metrics}));
    spdlog::info("report: {}", command.report);
  }

  // A labelled line that could not be read is missing from the score, which a script must notice.
  const bool incomplete = std::ranges::any_of(rejected, [](const data::Rejection& rejection) {
    return rejection.fault == data::Fault::missing_image ||
           rejection.fault == data::Fault::unreadable_image ||
           rejection.fault == data::Fault::unreadable_label ||
           rejection.fault == data::Fault::malformed_row;
  });
  return incomplete ? 1 : 0;
}

}  // namespace

Action declare_eval(CLI::App& app) {
  return declare<EvalCommand>(app);
}

}  // namespace crnn::app
