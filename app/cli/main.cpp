// `crnn-torch`, which has every command. app/cli/libtorch.h says why there are two programs.

#include "app/cli/commands.h"
#include "app/cli/dispatch.h"

int main(int argc, char** argv) {
  using namespace crnn::app;
  static constexpr Subcommand kCommands[] = {
      {"train", declare_train},     {"predict", declare_predict},
      {"eval", declare_eval},       {"compare", declare_compare},
      {"lines", declare_lines},     {"review", declare_review},
      {"correct", declare_correct}, {"lm", declare_lm},
      {"doctor", declare_doctor},   {"info", declare_info},
      {"export", declare_export},   {"synth", declare_synth},
      {"check", declare_check},     {"completion", declare_completion},
  };
  return run_program([&] { return run_command(kCommands, argc, argv); });
}
