#pragma once

#include "app/config/config.h"

namespace crnn {

/// Checks everything that can be checked, then trains. Gives the exit code.
/// Throws InputError before the run's folder is touched.
int run_training(const Config& config, bool resume);

}  // namespace crnn
