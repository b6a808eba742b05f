#include "app/review/export.h"

#include <fmt/format.h>

#include "data/system/file.h"

namespace crnn::app {

std::filesystem::path Export::path_of(PageFormat format) const {
  std::filesystem::path pages =
      std::filesystem::weakly_canonical(std::filesystem::absolute(options_.pages));
  if (!pages.has_filename()) pages = pages.parent_path();
  const bool is_folder = format == PageFormat::alto || format == PageFormat::page;
  return options_.folder /
         fmt::format("{}{}{}", pages.stem().string(), is_folder ? '-' : '.', data::name_of(format));
}

void Export::start(PageFormat format) {
  job_.start([this, format] {
    const auto [recognizer, finder] = retraining_.models();
    const std::filesystem::path path = path_of(format);
    const bool is_folder = format == PageFormat::alto || format == PageFormat::page;
    data::create_folder(is_folder ? path : options_.folder);
    std::vector<std::string> arguments = {"predict",
                                          "--pages",
                                          "--text=given",
                                          "--existing-text=replace",
                                          "--finder=" + finder,
                                          fmt::format("--format={}", data::name_of(format)),
                                          "--output=" + path.string()};
    std::ranges::copy(options_.flags, std::back_inserter(arguments));
    if (recognizer == options_.start)
      std::ranges::copy(options_.flags_of_start, std::back_inserter(arguments));
    arguments.insert(arguments.end(), {"--", recognizer, options_.pages});
    const std::string warnings = job_.run_crnn(std::move(arguments));
    return fmt::format("Wrote {}{}{}", path.string(), warnings.empty() ? "" : "\n", warnings);
  });
}

}  // namespace crnn::app
