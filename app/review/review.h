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
#include "model/read/legibility.h"

namespace crnn::app {

/// Each kind is ranked by its own measure, and so has its own queue. A `doubted` line was accepted,
/// but a model that was trained since disagrees.
enum class LineKind { unlabelled, labelled, doubted };

constexpr auto enum_names(LineKind) {
  return data::names("unlabelled", "labelled", "doubted");
}

/// The lines under review, the decision on each, and which to show next. A background thread runs
/// the model on them. A line is open until it is accepted or rejected. All functions are
/// thread-safe.
class Review {
 public:
  struct Line {
    data::Correction decision;                    ///< Its `time` serves as a version number.
    std::optional<model::Assessment> assessment;  ///< Unset until it has been read.
    const data::Sample* sample = nullptr;
    bool is_on_page =
        true;  ///< False once it is deleted or replaced. It keeps its number, for undoing that.

    bool is_open() const { return decision.action == data::Correction::Action::clear; }
    /// What training would now use, which may be empty.
    TextView label() const { return is_open() ? data::trim(sample->label) : decision.text; }
    /// The label, or else the model's reading.
    TextView text() const { return label().empty() && assessment ? assessment->text : label(); }
    bool is_doubtful() const;
  };

  struct Tally {
    std::array<std::size_t, 3> open = {};  ///< By kind.
    std::size_t accepted = 0;
    std::size_t rejected = 0;
    std::size_t unread = 0;  ///< Open lines that the present model has yet to read.
    std::size_t labels = 0;  ///< Lines that training can use.
  };

  /// `samples` have their labels as the user's files have them. `corrections` must outlive the
  /// review.
  Review(std::deque<data::Sample> samples, const data::Corrections& earlier,
         CorrectionsLog& corrections, std::shared_ptr<const model::Reader> reader, int threads,
         Log log);

  std::size_t size() const;
  /// It never changes, and lives as long as the review.
  const data::Sample& sample(std::size_t number) const;
  /// Whether the model's readings are worth correcting, and not better typed from nothing.
  bool readings_save_typing() const;
  /// Calls `visit` under the lock, with each line that is on its page.
  void for_each_line(const std::function<void(std::size_t, const Line&)>& visit) const;
  /// The lines as they are now. Any that are unread are read next.
  std::vector<Line> peek(std::span<const std::size_t> numbers);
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

  /// Gives a number to a line that `rearrange` can then put on its page. A `typed` text is then
  /// accepted for it.
  std::size_t add(data::Sample sample, const Text& typed, bool is_on_page = false);
  /// Takes lines off their page and puts others on it, with their decisions. `record` tells the
  /// corrections file of the page's new lines. If this throws, nothing has changed.
  void rearrange(std::span<const std::size_t> removed, std::span<const std::size_t> added,
                 const std::string& record);

  /// Reads the open lines again with another model, and then checks the accepted ones.
  void set_reader(std::shared_ptr<const model::Reader> reader);
  /// Stops or resumes reading ahead, to leave the processor to training.
  void set_paused(bool paused);

 private:
  struct State : Line {
    int reader = 0;            ///< The `reader_number_` of the model that assessed it.
    std::int64_t skipped = 0;  ///< The value of `skips_` when it was last skipped, or 0.
    int decided_under = 1;     ///< The `reader_number_` when it was last decided.
  };

  LineKind kind_of(std::size_t number) const;
  bool is_due(std::size_t number) const;
  std::int64_t next_time();
  void queue(std::size_t number);
  std::optional<double> worth(LineKind kind, std::size_t number) const;
  void queue_for_reading();
  void read(std::vector<std::size_t> numbers, LineKind kind, std::unique_lock<std::mutex>& lock);
  void read_ahead(const std::stop_token& stop);

  std::deque<data::Sample> samples_;
  CorrectionsLog& corrections_;
  const Log log_;
  const int threads_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::shared_ptr<const model::Reader> reader_;
  int reader_number_ = 1;
  std::deque<State> states_;
  Coverage coverage_;
  std::unordered_map<char32_t, std::size_t> characters_;
  std::vector<LineQueue> queues_;
  std::array<std::deque<std::size_t>, 3> unread_;
  std::array<int, 3> being_read_ = {};
  std::deque<std::size_t> urgent_;
  model::Legibility legibility_;      ///< Of the present model's readings.
  std::deque<double> recent_errors_;  ///< Its CER on each line that was lately typed.
  std::int64_t time_ = 0;             ///< Of the latest decision.
  LineKind wanted_ = LineKind::unlabelled;
  std::int64_t skips_ = 0;
  bool paused_ = false;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  // Declared last, so that it is joined before the other members are destroyed.
  std::jthread background_;
};

}  // namespace crnn::app
