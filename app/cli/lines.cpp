#include "app/cli/commands.h"
#include "app/cli/library_host.h"
#include "app/cli/libtorch.h"
#include "app/cli/progress_bar.h"
#include "app/cli/shared_flags.h"
#include "app/cli/stop_signal.h"
#include "app/pages/cut_pages.h"
#include "data/text/text_file.h"
#include "model/builtin/base_model.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

struct LinesCommand {
  std::vector<std::string> inputs;
  fs::path out;
  model::ModelRequest model{std::string(model::kBaseModelName)};
  data::ListingOptions listing{.log = program_log()};
  ReadingFlags reading;
  FinderFlags finding;
};

void add_flags(CLI::App& app, LinesCommand& command) {
  app.footer("Example:\n  crnn lines pages/ --out cut/");
  app.add_option("PAGES", command.inputs, "Images, PDF, ALTO or PAGE files, or folders of them")
      ->required();
  app.add_option("--out", command.out, "A new or empty folder")->required();
  app.add_option("--model", command.model.name, "Matches lines to a page's NAME.txt or NAME.gt.txt")
      ->capture_default_str();
  app.add_option("--encoding", command.listing.encoding,
                 "Of such texts and of XML, if they are not UTF-8");
  app.add_option("--text-index", command.listing.text_index, "As data.text_index");
  app.add_option("--corrections", command.listing.corrections, "As data.corrections");
  add_finder_flags(app, command.finding);
  add_compute_flags(app, command.reading);
}

int run(const LinesCommand& command) {
  ensure_program_for(command.reading.compute);
  data::check_encoding(command.listing.encoding);
  const model::Model model = model::open_readable_model(command.model, library_host());
  const model::Compute compute = start_compute(command.reading.compute);
  const model::Reader reader = open_reader(model, compute, command.reading);
  return cut_pages({command.inputs, command.out, command.listing, compute.threads,
                    stoppable(progress_of("pages")), open_finder(command.finding)},
                   reader) > 0
             ? 1
             : 0;
}

}  // namespace

Action declare_lines(CLI::App& app) {
  return declare<LinesCommand>(app);
}

}  // namespace crnn::app
