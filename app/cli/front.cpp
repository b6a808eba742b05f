// `crnn`, which has no LibTorch. app/cli/libtorch.h says why.

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/dispatch.h"
#include "app/cli/hand_over.h"

int main(int argc, char** argv) {
  using namespace crnn::app;
  static constexpr Subcommand kCommands[] = {
      {"predict", declare_predict}, {"eval", declare_eval},       {"lines", declare_lines},
      {"review", declare_review},   {"correct", declare_correct}, {"lm", declare_lm},
      {"info", declare_info},       {"export", declare_export},   {"compare", declare_compare}};
  remember_arguments(argv);
  return run_program([&] {
    const auto is_named = [&](const auto& command) { return argc > 1 && argv[1] == command.name; };
    if (std::ranges::any_of(kAllCommands, is_named) && std::ranges::none_of(kCommands, is_named))
      hand_over();
    return run_command(kCommands, argc, argv);
  });
}
