#pragma once

#include "app/cli/log.h"
#include "model/distributed/ranks.h"

namespace crnn::app {

/// Joins the job that mpirun or srun started, if any. Ranks other than the leader log only errors.
inline std::shared_ptr<model::Ranks> join_job() {
  std::shared_ptr<model::Ranks> ranks = model::join_ranks();
  if (!ranks->leads()) log_only_errors(fmt::format("rank {}: ", ranks->rank()));
  return ranks;
}

}  // namespace crnn::app
