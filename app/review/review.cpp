#include "app/review/review.h"

#include <algorithm>
#include <numeric>

#include <sys/resource.h>

#include "data/system/random.h"

namespace crnn::app {
namespace {

using Action = data::Correction::Action;

constexpr std::size_t kLinesAtOnce = 16;

std::size_t index_of(LineKind kind) {
  return static_cast<std::size_t>(kind);
}

/// The order in which the model reads the lines. It is shuffled, so that the first lines are a fair
/// sample. Lines that are cut from pages stay in consecutive runs, because each run has to decode
/// its page.
std::vector<std::size_t> reading_order(const std::deque<data::Sample>& samples) {
  const std::size_t run = std::ranges::any_of(samples, &data::Sample::region) ? kLinesAtOnce : 1;
  const std::size_t runs = (samples.size() + run - 1) / run;
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < runs; ++i) {
    const std::size_t first = data::shuffled(i, runs, /*key=*/1) * run;
    for (std::size_t k = first; k < std::min(first + run, samples.size()); ++k) order.push_back(k);
  }
  return order;
}

data::LineIdentity identity_of(const data::Sample& line) try {
  return line.store->identify(line);
} catch (const InputError&) {
  return {};  // A line whose image cannot be read can still be rejected.
}

std::int64_t milliseconds_now() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

}  // namespace

Review::Review(std::deque<data::Sample> samples, const data::Corrections& earlier,
               CorrectionsLog& corrections, std::shared_ptr<const model::Reader> reader,
               int threads, Log log)
    : samples_(std::move(samples)),
      corrections_(corrections),
      log_(std::move(log)),
      threads_(threads),
      reader_(std::move(reader)),
      states_(samples_.size()),
      queues_{LineQueue(std::bind_front(&Review::worth, this)),
              LineQueue(std::bind_front(&Review::worth, this))} {
  const std::vector<data::Decision> decisions = earlier.decide(samples_);
  std::size_t outdated = 0;
  bool any_unlabelled = false;
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    if (const data::Correction* correction = decisions[i].correction) {
      const bool holds = decisions[i].holds();
      states_[i].decision = holds ? *correction : data::Correction{.time = correction->time};
      outdated += holds || correction->action == Action::clear ? 0 : 1;
    }
    for (const char32_t c : label_now(i)) ++characters_[c];
    any_unlabelled |= kind_of(i) == LineKind::unlabelled;
  }
  if (outdated > 0) {
    log_.warn("{} label(s) or image(s) were edited after their review, and are open again",
              outdated);
  }
  for (std::size_t i = 0; any_unlabelled && i < samples_.size(); ++i) coverage_.add(label_now(i));
  queue_for_reading();
  background_ = std::jthread([this](const std::stop_token& stop) { read_ahead(stop); });
}

LineKind Review::kind_of(std::size_t number) const {
  return data::trim(samples_[number].label).empty() ? LineKind::unlabelled : LineKind::labelled;
}

bool Review::is_open(std::size_t number) const {
  return states_[number].decision.action == Action::clear;
}

/// The label that training would now use for this line, or an empty text if there is none.
TextView Review::label_now(std::size_t number) const {
  return is_open(number) ? data::trim(samples_[number].label) : states_[number].decision.text;
}

std::optional<double> Review::worth(std::size_t number) const {
  constexpr double kUnreadable = -1e6;
  const State& state = states_[number];
  if (!is_open(number) || !state.assessment) return std::nullopt;
  if (state.skipped > 0) return kUnreadable - static_cast<double>(state.skipped);
  if (!state.assessment->error.empty()) return kUnreadable;
  return kind_of(number) == LineKind::labelled ? state.assessment->suspicion
                                               : coverage_.gain(*state.assessment);
}

std::shared_ptr<const model::Reader> Review::reader() const {
  const std::lock_guard lock(mutex_);
  return reader_;
}

Review::Tally Review::tally() const {
  constexpr std::ptrdiff_t kRecent = 5;
  const std::lock_guard lock(mutex_);
  Tally tally;
  std::vector<std::size_t> decided;
  for (std::size_t i = 0; i < states_.size(); ++i) {
    tally.labels += label_now(i).empty() ? 0 : 1;
    if (is_open(i)) {
      ++tally.open[index_of(kind_of(i))];
      tally.unread += states_[i].reader == reader_number_ ? 0 : 1;
    } else {
      ++(states_[i].decision.action == Action::accept ? tally.accepted : tally.rejected);
      decided.push_back(i);
    }
  }
  const auto end = decided.begin() + std::min(kRecent, std::ssize(decided));
  std::ranges::partial_sort(decided, end, std::greater(),
                            [&](std::size_t i) { return states_[i].decision.time; });
  for (const std::size_t i : std::span(decided.begin(), end)) {
    tally.recent.emplace_back(i, states_[i].decision);
  }
  return tally;
}

std::unordered_map<char32_t, std::size_t> Review::characters() const {
  const std::lock_guard lock(mutex_);
  return characters_;
}

Review::Line Review::line(std::size_t number) {
  std::unique_lock lock(mutex_);
  while (states_[number].reader != reader_number_) read({number}, lock);
  return static_cast<const Line&>(states_[number]);
}

std::optional<std::size_t> Review::next(LineKind kind) {
  // The first line to show is chosen among those that can be read in this time. The time is shorter
  // for a large set, whose listing has already kept the user waiting.
  const std::chrono::milliseconds first_wait(samples_.size() > 20'000 ? 200 : 700);
  std::unique_lock lock(mutex_);
  wanted_ = kind;
  const std::size_t k = index_of(kind);
  changed_.wait_until(lock, started_ + first_wait,
                      [&] { return unread_[k].empty() && being_read_[k] == 0; });
  while (true) {
    const std::optional<std::size_t> best = queues_[k].best();
    if (best && states_[*best].skipped == 0) return best;
    if (!unread_[k].empty()) {
      read(take_unread(kind), lock);
    } else if (being_read_[k] > 0) {
      changed_.wait(lock);
    } else {
      return best;
    }
  }
}

void Review::skip(std::size_t number) {
  const std::lock_guard lock(mutex_);
  states_[number].skipped = ++skips_;
}

bool Review::decide(std::size_t number, Action action, const Text& text, std::int64_t seen) {
  const data::LineIdentity identity = identity_of(samples_[number]);
  const std::lock_guard lock(mutex_);
  State& state = states_[number];
  // A request may be repeated because its answer was lost.
  if (state.decision.action == action && state.decision.text == text) return true;
  if (state.decision.time != seen) return false;
  const data::Correction decision{action, text, Text(data::trim(samples_[number].label)),
                                  std::max(milliseconds_now(), seen + 1), identity};
  corrections_.add(samples_[number].image(), decision);
  coverage_.add(label_now(number), -1);
  state.decision = decision;
  coverage_.add(label_now(number));
  for (const char32_t c : text) ++characters_[c];
  state.skipped = 0;
  queues_[index_of(kind_of(number))].add(number);
  if (is_open(number) && state.reader != reader_number_) {
    unread_[index_of(kind_of(number))].push_front(number);
    changed_.notify_all();
  }
  return true;
}

void Review::set_reader(std::shared_ptr<const model::Reader> reader) {
  const std::lock_guard lock(mutex_);
  reader_ = std::move(reader);
  ++reader_number_;
  queue_for_reading();
  changed_.notify_all();
}

void Review::set_paused(bool paused) {
  const std::lock_guard lock(mutex_);
  paused_ = paused;
  changed_.notify_all();
}

/// The queues are emptied, because priorities from different models are not comparable.
void Review::queue_for_reading() {
  unread_ = {};
  queues_.fill(LineQueue(std::bind_front(&Review::worth, this)));
  for (const std::size_t number : reading_order(samples_)) {
    if (is_open(number)) unread_[index_of(kind_of(number))].push_back(number);
  }
  started_ = std::chrono::steady_clock::now();
}

std::vector<std::size_t> Review::take_unread(LineKind kind) {
  std::deque<std::size_t>& unread = unread_[index_of(kind)];
  const auto end = unread.begin() + std::min<std::ptrdiff_t>(kLinesAtOnce, std::ssize(unread));
  const std::vector<std::size_t> taken(unread.begin(), end);
  unread.erase(unread.begin(), end);
  return taken;
}

/// Assesses lines, which must all be of one kind. The lock is released while the network runs.
void Review::read(const std::vector<std::size_t>& numbers, std::unique_lock<std::mutex>& lock) {
  const std::size_t kind = index_of(kind_of(numbers.front()));
  const auto [reader, reader_number] = std::pair(reader_, reader_number_);
  std::vector<const data::Sample*> lines;
  lines.reserve(numbers.size());
  for (const std::size_t number : numbers) lines.push_back(&samples_[number]);
  ++being_read_[kind];
  lock.unlock();
  std::vector<model::Assessment> assessments;
  try {
    assessments = model::assess_lines(*reader, lines, threads_);
  } catch (const std::exception& error) {
    assessments.assign(lines.size(), {.text = {}, .error = error.what()});
  }
  lock.lock();
  --being_read_[kind];
  for (std::size_t i = 0; i < numbers.size() && reader_number == reader_number_; ++i) {
    State& state = states_[numbers[i]];
    if (!state.assessment && !assessments[i].error.empty()) log_.warn("{}", assessments[i].error);
    for (const char32_t c : assessments[i].text) ++characters_[c];
    state.assessment = std::move(assessments[i]);
    state.reader = reader_number;
    queues_[kind].add(numbers[i]);
  }
  changed_.notify_all();
}

void Review::read_ahead(const std::stop_token& stop) {
  // Lowers the priority, so that the web page's requests come first. On Linux this affects only the
  // calling thread and the threads that it starts.
  constexpr int kNiceness = 10;
  setpriority(PRIO_PROCESS, 0, kNiceness);
  std::unique_lock lock(mutex_);
  const auto has_work = [&] { return !paused_ && !(unread_[0].empty() && unread_[1].empty()); };
  while (changed_.wait(lock, stop, has_work) && !stop.stop_requested()) {
    const auto other = wanted_ == LineKind::labelled ? LineKind::unlabelled : LineKind::labelled;
    read(take_unread(unread_[index_of(wanted_)].empty() ? other : wanted_), lock);
  }
}

}  // namespace crnn::app
