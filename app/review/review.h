#pragma once

#include <array>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "app/review/corrections_log.h"
#include "app/review/coverage.h"
#include "app/review/line_queue.h"
#include "data/sources/corrections.h"

namespace crnn::app {

/// Unlabelled and labelled lines are ranked by different measures, so each kind has its own queue.
enum class LineKind { unlabelled, labelled };

/// The lines under review, the decision on each, and which to show next. A background thread runs
/// the model on them. A line is open until it is accepted or rejected. All functions are
/// thread-safe.
class Review {
 public:
  struct Line {
    data::Correction decision;                    ///< Its `time` serves as a version number.
    std::optional<model::Assessment> assessment;  ///< Unset until it has been read.
  };

  struct Tally {
    std::array<std::size_t, 2> open = {};  ///< By kind.
    std::size_t accepted = 0;
    std::size_t rejected = 0;
    std::size_t unread = 0;  ///< Open lines that the present model has yet to read.
    std::size_t labels = 0;  ///< Lines that training can use.
    /// The last few lines that were decided, the latest first.
    std::vector<std::pair<std::size_t, data::Correction>> recent;
  };

  /// `samples` have their labels as the user's files have them. `corrections` must outlive the
  /// review.
  Review(std::deque<data::Sample> samples, const data::Corrections& earlier,
         CorrectionsLog& corrections, std::shared_ptr<const model::Reader> reader, int threads,
         Log log);

  /// The samples never change, so this needs no lock.
  const std::deque<data::Sample>& samples() const { return samples_; }
  std::shared_ptr<const model::Reader> reader() const;
  Tally tally() const;
  /// How often each character occurs in the labels, the accepted texts and the predictions so far.
  std::unordered_map<char32_t, std::size_t> characters() const;

  /// Returns a line, and first assesses it with the current model if that has not been done.
  Line line(std::size_t number);
  /// The most useful open line of those that have been read. Skipped ones come last.
  std::optional<std::size_t> next(LineKind kind);
  void skip(std::size_t number);

  /// Returns once the decision is on the disk. `seen` is the `time` of the decision that the caller
  /// last saw. If a different one was made since, this changes nothing and returns false.
  bool decide(std::size_t number, data::Correction::Action action, const Text& text,
              std::int64_t seen);

  /// Reads the open lines again with another model.
  void set_reader(std::shared_ptr<const model::Reader> reader);
  /// Stops or resumes reading ahead, to leave the processor to training.
  void set_paused(bool paused);

 private:
  struct State : Line {
    int reader = 0;            ///< The `reader_number_` of the model that assessed it.
    std::int64_t skipped = 0;  ///< The value of `skips_` when it was last skipped, or 0.
  };

  LineKind kind_of(std::size_t number) const;
  bool is_open(std::size_t number) const;
  TextView label_now(std::size_t number) const;
  std::optional<double> worth(std::size_t number) const;
  void queue_for_reading();
  std::vector<std::size_t> take_unread(LineKind kind);
  void read(const std::vector<std::size_t>& numbers, std::unique_lock<std::mutex>& lock);
  void read_ahead(const std::stop_token& stop);

  const std::deque<data::Sample> samples_;
  CorrectionsLog& corrections_;
  const Log log_;
  const int threads_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::shared_ptr<const model::Reader> reader_;
  int reader_number_ = 1;
  std::vector<State> states_;
  Coverage coverage_;
  std::unordered_map<char32_t, std::size_t> characters_;
  std::array<LineQueue, 2> queues_;
  std::array<std::deque<std::size_t>, 2> unread_;
  std::array<int, 2> being_read_ = {};
  LineKind wanted_ = LineKind::unlabelled;
  std::int64_t skips_ = 0;
  bool paused_ = false;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  // Declared last, so that it is joined before the other members are destroyed.
  std::jthread background_;
};

}  // namespace crnn::app
