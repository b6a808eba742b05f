// `crnn`, which has no LibTorch. app/cli/libtorch.h says why.

#include "app/cli/commands.h"
#include "app/cli/dispatch.h"
#include "app/cli/hand_over.h"

int main(int argc, char** argv) {
  using namespace crnn::app;
  static constexpr Subcommand kCommands[] = {
      {"predict", declare_predict}, {"eval", declare_eval},       {"lines", declare_lines},
      {"review", declare_review},   {"correct", declare_correct}, {"lm", declare_lm},
      {"info", declare_info},       {"export", declare_export}};
  remember_arguments(argv);
  return run_program([&] {
    for (const Subcommand& command : kCommands) {
      if (argc > 1 && argv[1] == command.name) return run_command(kCommands, argc, argv);
    }
    hand_over();
  });
}
