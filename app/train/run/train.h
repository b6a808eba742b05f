#pragma once

#include "app/config/config.h"
#include "app/runtime/ranks.h"

namespace crnn::app {

/// Checks everything that can be checked, then trains. Gives the exit code.
/// Throws InputError before the run's folder is touched.
int run_training(const Config& asked, bool resume, const std::shared_ptr<Ranks>& ranks);

}  // namespace crnn::app
