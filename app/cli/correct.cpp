#include "app/cli/commands.h"
#include "app/cli/progress_bar.h"
#include "app/cli/shared_flags.h"
#include "app/cli/stop_signal.h"
#include "app/review/corrected_copy.h"
#include "data/text/text_file.h"

namespace crnn::app {
namespace {

struct CorrectCommand {
  std::string data;
  std::string out;
  data::ListingOptions listing;
};

void add_flags(CLI::App& app, CorrectCommand& command) {
  app.footer("Example:\n  crnn correct lines/ --out corrected/");
  app.add_option("DATA", command.data, "The lines or the XML pages that were reviewed")->required();
  app.add_option("--out", command.out, "A new or empty folder")->required();
  add_listing_flags(app, command.listing);
}

int run(const CorrectCommand& command) {
  data::check_encoding(command.listing.encoding);

  return write_corrected_copy(command.data, command.listing, command.out,
                              stoppable(progress_of("files"))) == 0
             ? 0
             : 1;
}

}  // namespace

Action declare_correct(CLI::App& app) {
  return declare<CorrectCommand>(app);
}

}  // namespace crnn::app
