#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace crnn::model {

/// The processes that share a job. This class is one process alone; MPI's overrides it.
/// Every rank must make the same calls to `gather_bytes` and the sums, in the same order.
class Ranks {
 public:
  virtual ~Ranks() = default;

  int rank() const { return rank_; }
  int size() const { return size_; }
  /// Among the ranks of this machine.
  int local_rank() const { return local_rank_; }
  int local_size() const { return local_size_; }
  /// The leader alone writes files and logs.
  bool leads() const { return rank_ == 0; }

  /// Every rank's `bytes`, on every rank. No rank returns before all have called it. gather.h sends
  /// any value through this.
  virtual std::vector<std::string> gather_bytes(const std::string& bytes) { return {bytes}; }

  /// Replaces each value by its sum over the ranks.
  virtual void sum(std::span<float> /*values*/) {}

  /// The same in the current card's memory, queued on a CUDA stream. False in a build without NCCL.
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
