#include "app/review/review.h"

#include <future>
#include <iostream>
#include <set>

#include <spdlog/spdlog.h>

#include "app/cli/commands.h"
#include "app/cli/library_host.h"
#include "app/cli/libtorch.h"
#include "app/cli/progress_bar.h"
#include "app/cli/shared_flags.h"
#include "app/cli/stop_signal.h"
#include "app/config/load.h"
#include "app/pages/cut_pages.h"
#include "app/review/routes.h"
#include "data/page/page.h"
#include "data/sources/layouts/discover.h"
#include "data/sources/rejections.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/text/text_file.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

struct ReviewCommand {
  model::ModelRequest model;
  std::string data;
  std::vector<std::string> settings;
  data::ListingOptions listing;
  bool pages = false;
  int port = 0;
  std::string runs = "runs";
  ReadingFlags reading;
  FinderFlags finding;
};

void add_flags(CLI::App& app, ReviewCommand& command) {
  app.footer("Example:\n  crnn review base lines/");
  add_model_flags(app, command.model);
  app.add_option("DATA", command.data, "Lines with or without labels, or ALTO or PAGE")->required();
  app.add_option("SETTINGS", command.settings, "KEY=VALUE for training again, as in crnn train");
  app.add_flag("--pages", command.pages, "DATA is scans or PDF; cut them into DATA-lines/ first");
  app.add_option("--port", command.port, "Of 127.0.0.1; by default a free one")
      ->check(CLI::Range(0, 65'535));
  app.add_option("--runs", command.runs, "Where training again puts its runs")
      ->capture_default_str();
  add_listing_flags(app, command.listing);
  add_finder_flags(app, command.finding);
  add_compute_flags(app, command.reading);
}

std::string lines_folder_of(const std::string& data) {
  fs::path pages = fs::weakly_canonical(fs::absolute(data));
  if (!pages.has_filename()) pages = pages.parent_path();
  const fs::path name = fs::is_directory(pages) ? pages.filename() : pages.stem();
  return fs::proximate(pages.parent_path() / name).string() + "-lines";
}

/// Cuts each page only once, so that its lines keep their corrections. Returns the fingerprints of
/// the pages that there are now.
std::set<std::uint64_t> cut_for_review(const ReviewCommand& command, const std::string& lines,
                                       const model::Reader& reader, int threads) {
  if (fs::exists(lines)) spdlog::info("going on with the lines in {}", lines);
  auto pages = cut_new_pages({{command.data},
                              lines,
                              command.listing,
                              threads,
                              stoppable(progress_of("pages")),
                              open_finder(command.finding)},
                             reader);
  const auto has_files = [](const data::FolderIndex& folder) { return !folder.names.empty(); };
  if (!fs::exists(lines) || std::ranges::none_of(data::index_folders(lines), has_files)) {
    throw InputError(command.data + ": no line was found on these pages");
  }
  spdlog::info("the lines are in {}, which is what to train on", lines);
  return pages;
}

/// What is typed for a line of a scan that has been replaced would reach no page.
void leave_out_lost_pages(data::Listing& listing, const std::set<std::uint64_t>& pages) {
  const std::size_t count = std::erase_if(listing.samples, [&](const data::Sample& line) {
    const std::uint64_t page = data::origin_in(data::read_head(line.image_file())).page;
    return page != 0 && !pages.contains(page);
  });
  if (count > 0)
    spdlog::warn("{} line(s) are of pages that were replaced or removed, and are not shown", count);
}

/// The KEY=VALUE settings for retraining. Throws InputError if the user's own settings are invalid.
std::vector<std::string> training_settings(const ReviewCommand& command, const std::string& data) {
  const ConfigArguments own = split_config_arguments(command.settings);
  if (!own.file.empty()) throw InputError(fmt::format("'{}' is not KEY=VALUE", own.file));
  if (const Config config = load_config(own, library_host());
      config.output || !config.data.train.empty()) {
    throw InputError("a review sets output and data.train itself", "--runs says where its runs go");
  }
  std::vector<std::string> settings;
  const auto set = [&](const char* key, const auto& value) {
    settings.push_back(fmt::format("{}={}", key, value));
  };
  const data::ListingOptions& listing = command.listing;
  set("data.train", fs::absolute(data).string());
  set("data.layout", listing.layout);
  set("data.encoding", listing.encoding);
  set("data.label_column", listing.label_column);
  set("data.corrections", listing.corrections);
  if (listing.csv_quoting) set("data.csv_quoting", *listing.csv_quoting);
  if (listing.text_index) set("data.text_index", *listing.text_index);
  set("data.max_rejected", 1);
  set("init.from", command.model.name);
  set("init.charset", command.model.charset);
  if (command.model.height) set("model.height", *command.model.height);
  // The base's characters are kept, because later lines will have some that the first few labels
  // lack.
  set("init.head", "union");
  set("device", command.reading.compute.device);
  if (command.reading.compute.threads) set("threads", *command.reading.compute.threads);
  const model::Budget budget = load_config(own, library_host()).train.budget;
  if (!budget.epochs && !budget.steps && !budget.minutes) set("train.minutes", 1);
  settings.insert(settings.end(), command.settings.begin(), command.settings.end());
  return settings;
}

data::Listing list_lines(const std::string& path, data::ListingOptions options) {
  options.corrections = "none";
  options.keep_unlabelled = true;
  data::Listing listing = data::list_samples(path, options);
  if (listing.samples.empty()) {
    throw InputError(fmt::format("{}: none of the {} samples can be shown:{}", path,
                                 listing.rejected.size(),
                                 data::summarize_rejections(listing.rejected)));
  }
  data::log_rejections(path, listing.rejected, listing.samples.size(), program_log());
  listing.samples.erase(std::ranges::unique(listing.samples, data::have_one_label_entry).begin(),
                        listing.samples.end());
  const auto is_page = [](const data::Sample& sample) {
    try {
      return sample.label.empty() && data::looks_like_page(sample.pixels(1).size());
    } catch (const InputError&) {
      return false;  // The web page will show this line's error.
    }
  };
  if (is_page(listing.samples.front()) && is_page(listing.samples.back())) {
    throw InputError(listing.samples.front().image() + " looks like a whole page", "add --pages");
  }
  return listing;
}

int run(const ReviewCommand& command) {
  ensure_program_for(command.reading.compute);
  data::check_encoding(command.listing.encoding);
  const model::Compute compute = start_compute(command.reading.compute);
  const auto open = [&](const model::ModelRequest& request) {
    return std::make_shared<const model::Reader>(
        open_reader(model::open_readable_model(request, library_host()), compute, command.reading,
                    {.keep_logits = true}));
  };
  const auto reader = open(command.model);
  const std::string data = command.pages ? lines_folder_of(command.data) : command.data;
  const auto pages = command.pages ? cut_for_review(command, data, *reader, compute.threads)
                                   : std::set<std::uint64_t>();
  std::vector<std::string> settings = training_settings(command, data);
  // Searching for earlier corrections can take half as long as listing the lines, so the two run in
  // parallel.
  auto folders = std::async(std::launch::async, [&] {
    return fs::is_directory(data) ? data::index_folders(data) : std::vector<data::FolderIndex>();
  });
  data::Listing listing = list_lines(data, command.listing);
  if (command.pages) leave_out_lost_pages(listing, pages);

  const std::string& named = command.listing.corrections;
  if (named == "none") throw InputError("a review needs its corrections file", "name one, or auto");
  CorrectionsLog log(named == "auto" ? data::usual_corrections_file(data) : fs::path(named),
                     program_log());
  Review review(
      std::move(listing.samples),
      data::Corrections(data::find_corrections(named, data, folders.get()), program_log()), log,
      reader, compute.threads, program_log());
  Retraining retraining({std::move(settings), command.runs,
                         [&](const std::string& file) { return open({file}); }, program_log()},
                        review);
  HttpServer server(command.port);
  catch_stop_signals();
  server.start(Routes{review, retraining, data, log.file()});
  spdlog::info("{} lines; each decision is saved to {} at once. Ctrl-C ends the review. Open:",
               review.samples().size(), log.file().string());
  std::cout << server.address() << '\n' << std::flush;
  while (stop_signal() == 0) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return 128 + stop_signal();
}

}  // namespace

Action declare_review(CLI::App& app) {
  return declare<ReviewCommand>(app);
}

}  // namespace crnn::app
