#include "model/distributed/ranks.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "data/system/input_error.h"
#include "data/system/module.h"

namespace crnn::model {
namespace {

/// The number of processes that the launcher started, from the environment variable of MPICH, Open
/// MPI or Slurm.
long launched_processes() {
  for (const char* name : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(name)) return std::strtol(value, nullptr, 10);
  }
  return 1;
}

/// MPI's network libraries are slow to load and install signal handlers, so they are in a module
/// that a single process never loads.
Ranks* open_mpi_module() {
  void* start = data::find_in_module(
      {"mpi", "several processes were started, but MPI support",
       "build where CMake finds MPI, as scripts/setup.sh does, or start one process",
       data::Module::Symbols::shared},
      "crnn_start_mpi");
  return reinterpret_cast<Ranks* (*)()>(start)();
}

}  // namespace

std::shared_ptr<Ranks> join_ranks() {
  const long launched = launched_processes();
  if (launched <= 1) return std::make_shared<Ranks>();
  std::shared_ptr<Ranks> ranks(open_mpi_module());
  if (ranks->size() != launched) {
    throw InputError(
        fmt::format("{} processes were started, but MPI finds {}", launched, ranks->size()),
        "use the mpirun of the MPI that crnn was built with, or srun --mpi=pmi2");
  }

  return ranks;
}

}  // namespace crnn::model
