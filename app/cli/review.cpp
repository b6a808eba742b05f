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
#include "data/image/codecs/header.h"
#include "data/page/page.h"
#include "data/sources/layouts/discover.h"
#include "data/sources/rejections.h"
#include "data/sources/segmented_lines.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/text/character_sets.h"
#include "data/text/languages.h"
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
  std::optional<std::string> lang;
  std::string alphabet;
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
  app.add_option("--runs", command.runs, "Where training and the export put their results")
      ->capture_default_str();
  app.add_option("--lang", command.lang,
                 "The languages whose letters the palette offers, such as kv,ru");
  app.add_option("--alphabet", command.alphabet,
                 "More characters for the palette; {greek} is a preset, and {ა-ჰ} a range");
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

/// Cuts each page only once, so that its lines keep their corrections. Returns the pages that there
/// are now.
std::vector<KnownPage> cut_for_review(const ReviewCommand& command, const std::string& lines,
                                      const model::Reader& reader, int threads) {
  if (fs::exists(lines)) spdlog::info("going on with the lines in {}", lines);
  auto pages = cut_new_pages({{command.data},
                              lines,
                              command.listing,
                              threads,
                              stoppable(progress_of("pages")),
                              open_finder(command.finding)},
                             reader);
  if (!fs::exists(lines)) throw InputError(command.data + ": none of these pages can be read");
  spdlog::info("the lines are in {}, which is what to train on", lines);
  return pages;
}

/// What is typed for a line of a scan that has been replaced would reach no page.
void leave_out_lost_pages(data::Listing& listing, std::span<const KnownPage> known) {
  std::set<std::uint64_t> pages;
  for (const KnownPage& page : known) pages.insert(page.fingerprint);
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

/// Those for the line finder. It has the same budget as the recogniser.
std::vector<std::string> finder_settings(const ReviewCommand& command,
                                         std::span<const std::string> text,
                                         const fs::path& corrections) {
  std::vector<std::string> settings = {"task=lines",
                                       "data.train=" + fs::absolute(command.data).string(),
                                       "data.corrections=" + corrections.string(),
                                       "data.max_rejected=1",
                                       "data.complete_pages_only=true",
                                       "init.from=" + command.finding.finder};
  std::ranges::copy_if(text, std::back_inserter(settings), [](std::string_view setting) {
    return std::ranges::count(data::names("train.minutes", "train.steps", "train.epochs",
                                          "data.encoding", "device", "threads"),
                              setting.substr(0, setting.find('='))) > 0;
  });
  return settings;
}

Export::Options export_options(const ReviewCommand& command) {
  Export::Options options{
      command.data,
      {"--corrections=" + command.listing.corrections, "--encoding=" + command.listing.encoding,
       "--device=" + command.reading.compute.device,
       fmt::format("--order={}", data::name_of(command.finding.options.order))},
      {},
      command.model.name,
      command.runs,
      program_log()};
  if (command.finding.options.upright) options.flags.emplace_back("--upright");
  if (const auto threads = command.reading.compute.threads)
    options.flags.push_back(fmt::format("--threads={}", *threads));
  if (!command.model.charset.empty())
    options.flags_of_start.push_back("--charset=" + command.model.charset);
  if (const auto height = command.model.height)
    options.flags_of_start.push_back(fmt::format("--height={}", *height));
  return options;
}

Text alphabet_of(const ReviewCommand& command) {
  const data::CharacterSet set = data::parse_character_set(command.alphabet);
  return (command.lang ? data::letters_of_languages(*command.lang) : Text()) + set.listed +
         set.included;
}

bool has_images(const std::string& folder) {
  return std::ranges::any_of(data::index_folders(folder), [](const data::FolderIndex& index) {
    return std::ranges::any_of(index.names,
                               [](const std::string& name) { return data::is_image_name(name); });
  });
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
  const Text alphabet = alphabet_of(command);
  const std::string data = command.pages ? lines_folder_of(command.data) : command.data;
  std::vector<KnownPage> pages = command.pages
                                     ? cut_for_review(command, data, *reader, compute.threads)
                                     : std::vector<KnownPage>();
  const std::vector<std::string> settings = training_settings(command, data);
  // Searching for earlier corrections can take half as long as listing the lines, so the two run in
  // parallel.
  auto search = std::async(std::launch::async, [&] {
    return fs::is_directory(data) ? data::index_folders(data) : std::vector<data::FolderIndex>();
  });
  // Pages on which no line was found can still be drawn on.
  data::Listing listing =
      command.pages && !has_images(data) ? data::Listing() : list_lines(data, command.listing);
  if (command.pages) {
    leave_out_lost_pages(listing, pages);
  } else {
    pages = pages_of_xml(listing.samples, command.listing.encoding);
  }

  const std::string& named = command.listing.corrections;
  if (named == "none") throw InputError("a review needs its corrections file", "name one, or auto");
  CorrectionsLog log(named == "auto" ? data::usual_corrections_file(data) : fs::path(named),
                     program_log());
  const std::vector<data::FolderIndex> folders = search.get();
  const data::Corrections earlier(data::find_corrections(named, data, folders), program_log());
  data::apply_segmentations(listing, earlier, folders);
  Review review(std::move(listing.samples), earlier, log, reader, compute.threads, program_log());
  const auto open_line_finder = [&](const std::string& file) {
    return open_finder({file, command.finding.options});
  };
  Book book(std::move(pages), earlier, log.file(), review,
            open_line_finder(command.finding.finder));
  Palette palette(alphabet, fs::path(log.file()).replace_filename(".crnn.palette"));
  Retraining retraining(
      {{command.model.name, command.finding.finder},
       settings,
       finder_settings(command, settings, log.file()),
       command.runs,
       [&](const std::string& file) { return file == command.model.name ? reader : open({file}); },
       open_line_finder,
       program_log()},
      review, book);
  Export exporter(export_options(command), retraining);
  HttpServer server(command.port);
  catch_stop_signals();
  server.start(Routes{review, book, palette, retraining, exporter, data, log.file()});
  spdlog::info("{} lines; each decision is saved to {} at once. Ctrl-C ends the review. Open:",
               review.size(), log.file().string());
  std::cout << server.address() << '\n' << std::flush;
  while (stop_signal() == 0) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return 128 + stop_signal();
}

}  // namespace

Action declare_review(CLI::App& app) {
  return declare<ReviewCommand>(app);
}

}  // namespace crnn::app
