// The module that `join_ranks` loads under mpirun or srun. If an MPI call fails, MPI itself aborts
// the job.

#include <exception>
#include <numeric>
#include <stdexcept>

#include <mpi.h>
#ifdef CRNN_NCCL
#include <nccl.h>
#endif

#include "model/distributed/ranks.h"

namespace crnn::model {
namespace {

class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm machine{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank_);
    MPI_Comm_size(machine, &local_size_);
    MPI_Comm_free(&machine);
  }

  ~MpiRanks() override {
    // A rank that fails must not wait for the others. The launcher ends them when it exits.
    if (std::uncaught_exceptions() > 0) return;
#ifdef CRNN_NCCL
    if (cards_ != nullptr) ncclCommDestroy(cards_);
#endif
    MPI_Finalize();
  }

  std::vector<std::string> gather_bytes(const std::string& bytes) override {
    const int length = static_cast<int>(bytes.size());
    std::vector<int> lengths(size_);
    MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::vector<int> starts(size_);
    std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
    std::string all(starts.back() + lengths.back(), '\0');
    MPI_Allgatherv(bytes.data(), length, MPI_BYTE, all.data(), lengths.data(), starts.data(),
                   MPI_BYTE, MPI_COMM_WORLD);
    std::vector<std::string> parts(size_);
    for (int i = 0; i < size_; ++i) parts[i] = all.substr(starts[i], lengths[i]);
    return parts;
  }

  void sum(std::span<float> values) override {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_FLOAT, MPI_SUM,
                  MPI_COMM_WORLD);
  }

#ifdef CRNN_NCCL
  bool sum_on_card(std::span<float> values, void* stream) override {
    if (cards_ == nullptr) {
      ncclUniqueId id{};
      if (leads()) check(ncclGetUniqueId(&id));
      MPI_Bcast(&id, sizeof(id), MPI_BYTE, 0, MPI_COMM_WORLD);
      check(ncclCommInitRank(&cards_, size_, id, rank_));
    }
    check(ncclAllReduce(values.data(), values.data(), values.size(), ncclFloat, ncclSum, cards_,
                        static_cast<cudaStream_t>(stream)));
    return true;
  }

 private:
  static void check(ncclResult_t result) {
    if (result == ncclSuccess) return;
    throw std::runtime_error(std::string("NCCL: ") + ncclGetErrorString(result) +
                             "\n  each rank needs a card of its own; NCCL_DEBUG=WARN says more");
  }

  ncclComm_t cards_ = nullptr;
#endif
};

}  // namespace
}  // namespace crnn::model

extern "C" crnn::model::Ranks* crnn_start_mpi() {
  return new crnn::model::MpiRanks();
}
