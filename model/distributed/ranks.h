#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace crnn::model {

/// The processes of a distributed job. This base class implements a job of one process, and
/// MpiRanks overrides it. Every rank must make the same calls to `gather_bytes`, `sum` and
/// `sum_on_card`, in the same order.
class Ranks {
 public:
  virtual ~Ranks() = default;

  int rank() const { return rank_; }
  int size() const { return size_; }
  /// The rank and the number of ranks, counting only the processes on this machine.
  int local_rank() const { return local_rank_; }
  int local_size() const { return local_size_; }
  /// Rank 0 is the leader. It alone writes files and logs.
  bool leads() const { return rank_ == 0; }

  /// An all-gather: returns every rank's `bytes`, on every rank. No rank returns before all have
  /// called it. gather.h builds on this for values of any type.
  virtual std::vector<std::string> gather_bytes(const std::string& bytes) { return {bytes}; }

  /// Replaces each value by its sum over the ranks.
  virtual void sum(std::span<float> /*values*/) {}

  /// Like `sum`, for values in the current card's memory. The work is queued on the CUDA `stream`.
  /// In a build without NCCL it does nothing and returns false.
  virtual bool sum_on_card(std::span<float> /*values*/, void* /*stream*/) { return false; }

 protected:
  int rank_ = 0;
  int size_ = 1;
  int local_rank_ = 0;
  int local_size_ = 1;
};

/// Joins the job that mpirun or srun started, if there is one. Throws InputError if the ranks
/// cannot find each other.
std::shared_ptr<Ranks> join_ranks();

}  // namespace crnn::model
