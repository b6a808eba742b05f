#include "app/review/review.h"

#include <algorithm>
#include <numeric>

#include <sys/resource.h>

#include "data/system/input_error.h"
#include "data/system/random.h"
#include "data/text/edits.h"

namespace crnn::app {
namespace {

using Action = data::Correction::Action;

constexpr std::size_t kLinesAtOnce = 16;
constexpr std::array kKinds = {LineKind::unlabelled, LineKind::labelled, LineKind::doubted};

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

std::vector<std::size_t> take_some(std::deque<std::size_t>& unread) {
  const auto end = unread.begin() + std::min<std::ptrdiff_t>(kLinesAtOnce, std::ssize(unread));
  const std::vector<std::size_t> taken(unread.begin(), end);
  unread.erase(unread.begin(), end);
  return taken;
}

data::LineIdentity identity_of(const data::Sample& line) try {
  return line.store->identify(line);
} catch (const InputError&) {
  return {};  // A line whose image cannot be read can still be rejected.
}

}  // namespace

bool Review::Line::is_doubtful() const {
  // In nats. A label must be several times less likely than another text.
  constexpr double kLeastSuspicion = 2;
  constexpr float kSure = 0.9F;
  if (!assessment || decision.action == Action::reject) return false;
  if (!label().empty()) return assessment->rival.gain > kLeastSuspicion;
  return std::ranges::any_of(assessment->confidence, [](float value) { return value < kSure; });
}

Review::Review(std::deque<data::Sample> samples, const data::Corrections& earlier,
               CorrectionsLog& corrections, std::shared_ptr<const model::Reader> reader,
               int threads, Log log)
    : samples_(std::move(samples)),
      corrections_(corrections),
      log_(std::move(log)),
      threads_(threads),
      reader_(std::move(reader)),
      states_(samples_.size()) {
  const std::vector<data::Decision> decisions = earlier.decide(samples_);
  std::size_t outdated = 0;
  bool any_unlabelled = false;
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    states_[i].sample = &samples_[i];
    if (const data::Correction* correction = decisions[i].correction) {
      const bool holds = decisions[i].holds();
      states_[i].decision = holds ? *correction : data::Correction{.time = correction->time};
      outdated += holds || correction->action == Action::clear ? 0 : 1;
      time_ = std::max(time_, correction->time);
    }
    for (const char32_t c : states_[i].label()) ++characters_[c];
    any_unlabelled |= data::trim(samples_[i].label).empty();
  }
  if (outdated > 0) {
    log_.warn("{} label(s) or image(s) were edited after their review, and are open again",
              outdated);
  }
  for (std::size_t i = 0; any_unlabelled && i < samples_.size(); ++i)
    coverage_.add(states_[i].label());
  queue_for_reading();
  background_ = std::jthread([this](const std::stop_token& stop) { read_ahead(stop); });
}

LineKind Review::kind_of(std::size_t number) const {
  if (!states_[number].is_open()) return LineKind::doubted;
  return states_[number].label().empty() ? LineKind::unlabelled : LineKind::labelled;
}

/// Whether the line is open, or was accepted before the present model was trained.
bool Review::is_due(std::size_t number) const {
  const State& state = states_[number];
  return state.is_on_page && (state.is_open() || (state.decision.action == Action::accept &&
                                                  state.decided_under != reader_number_));
}

/// In milliseconds, and always later than the last, since it orders the records of several files.
std::int64_t Review::next_time() {
  return time_ = time_after(time_);
}

std::optional<double> Review::worth(LineKind kind, std::size_t number) const {
  constexpr double kUnreadable = -1e6;
  const State& state = states_[number];
  if (!is_due(number) || kind != kind_of(number) || !state.assessment) return std::nullopt;
  if (kind == LineKind::doubted && (state.reader != reader_number_ || !state.is_doubtful()))
    return std::nullopt;
  if (state.skipped > 0) return kUnreadable - static_cast<double>(state.skipped);
  if (!state.assessment->error.empty()) return kUnreadable;
  return kind == LineKind::unlabelled ? coverage_.gain(*state.assessment)
                                      : state.assessment->rival.gain;
}

std::size_t Review::size() const {
  const std::lock_guard lock(mutex_);
  return samples_.size();
}

const data::Sample& Review::sample(std::size_t number) const {
  const std::lock_guard lock(mutex_);
  return samples_.at(number);
}

std::shared_ptr<const model::Reader> Review::reader() const {
  const std::lock_guard lock(mutex_);
  return reader_;
}

bool Review::readings_save_typing() const {
  // Mending a character takes about twice the keys of typing it.
  constexpr double kMostErrors = 0.45;
  const std::lock_guard lock(mutex_);
  if (recent_errors_.size() < 2) return !legibility_.is_poor();
  return std::reduce(recent_errors_.begin(), recent_errors_.end()) <
         kMostErrors * static_cast<double>(recent_errors_.size());
}

Review::Tally Review::tally() const {
  const std::lock_guard lock(mutex_);
  Tally tally;
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const State& state = states_[i];
    if (!state.is_on_page) continue;
    tally.labels += state.label().empty() ? 0 : 1;
    tally.unread += is_due(i) && state.reader != reader_number_ ? 1 : 0;
    if (!state.is_open())
      ++(state.decision.action == Action::accept ? tally.accepted : tally.rejected);
    if (state.is_open() || worth(LineKind::doubted, i)) ++tally.open[index_of(kind_of(i))];
  }
  return tally;
}

std::unordered_map<char32_t, std::size_t> Review::characters() const {
  const std::lock_guard lock(mutex_);
  return characters_;
}

void Review::for_each_line(const std::function<void(std::size_t, const Line&)>& visit) const {
  const std::lock_guard lock(mutex_);
  for (std::size_t i = 0; i < states_.size(); ++i) {
    if (states_[i].is_on_page) visit(i, states_[i]);
  }
}

std::vector<Review::Line> Review::peek(std::span<const std::size_t> numbers) {
  const std::lock_guard lock(mutex_);
  std::vector<Line> lines;
  urgent_.clear();
  for (const std::size_t number : numbers) {
    lines.push_back(states_[number]);
    if (is_due(number) && states_[number].reader != reader_number_) urgent_.push_back(number);
  }
  changed_.notify_all();
  return lines;
}

Review::Line Review::line(std::size_t number) {
  std::unique_lock lock(mutex_);
  while (states_[number].reader != reader_number_) read({number}, kind_of(number), lock);
  return static_cast<const Line&>(states_[number]);
}

std::optional<std::size_t> Review::next(LineKind kind) {
  // The first line to show is chosen among those that can be read in this time. The time is shorter
  // for a large set, whose listing has already kept the user waiting.
  std::unique_lock lock(mutex_);
  const std::chrono::milliseconds first_wait(samples_.size() > 20'000 ? 200 : 700);
  wanted_ = kind;
  const std::size_t k = index_of(kind);
  changed_.wait_until(lock, started_ + first_wait,
                      [&] { return unread_[k].empty() && being_read_[k] == 0; });
  while (true) {
    const std::optional<std::size_t> best = queues_[k].best();
    if (best && states_[*best].skipped == 0) return best;
    if (!unread_[k].empty()) {
      read(take_some(unread_[k]), kind, lock);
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

void Review::queue(std::size_t number) {
  const std::size_t kind = index_of(kind_of(number));
  queues_[kind].add(number);
  if (!is_due(number) || states_[number].reader == reader_number_) return;
  unread_[kind].push_front(number);
  changed_.notify_all();
}

bool Review::decide(std::size_t number, Action action, const Text& text, std::int64_t seen) {
  constexpr std::size_t kRecentLines = 8;
  const data::LineIdentity identity = identity_of(sample(number));
  const std::lock_guard lock(mutex_);
  State& state = states_[number];
  if (!state.is_on_page) throw InputError("this line has been deleted or replaced, in another tab");
  // A doubted label is confirmed so. A request may also be repeated because its answer was lost.
  if (state.decision.action == action && state.decision.text == text) {
    state.decided_under = reader_number_;
    return true;
  }
  if (state.decision.time != seen) return false;
  const data::Correction decision{action, text, Text(data::trim(state.sample->label)), next_time(),
                                  identity};
  corrections_.add(data::correction_record(corrections_.file(), state.sample->image(), decision));
  if (state.assessment && state.label().empty() && !text.empty()) {
    recent_errors_.push_back(
        std::min(1.0, static_cast<double>(data::edit_distance(text, state.assessment->text)) /
                          static_cast<double>(text.size())));
    if (recent_errors_.size() > kRecentLines) recent_errors_.pop_front();
  }
  coverage_.add(state.label(), -1);
  // The suspicion was that of the label before.
  if (state.assessment && action == Action::accept) state.assessment->rival.gain = 0;
  if (action == Action::clear && !decision.was.empty()) state.reader = 0;
  state.decision = decision;
  state.decided_under = reader_number_;
  coverage_.add(state.label());
  for (const char32_t c : text) ++characters_[c];
  state.skipped = 0;
  queue(number);
  return true;
}

std::size_t Review::add(data::Sample sample, const Text& typed, bool is_on_page) {
  const data::LineIdentity identity = identity_of(sample);
  const std::lock_guard lock(mutex_);
  State& state = states_.emplace_back();
  state.sample = &samples_.emplace_back(std::move(sample));
  state.is_on_page = is_on_page;
  state.decided_under = 0;  // Its text was typed for another outline, so the model checks it.
  if (!typed.empty())
    state.decision = {Action::accept, typed, state.sample->label, next_time(), identity};
  queue(states_.size() - 1);
  return states_.size() - 1;
}

void Review::rearrange(std::span<const std::size_t> removed, std::span<const std::size_t> added,
                       const std::string& record) {
  std::unique_lock lock(mutex_);
  std::string records;
  // A correction finds its line by its place, so a removed line's must be taken back. Otherwise it
  // could pass to the line that is there now.
  for (const std::size_t number : removed) {
    const State& state = states_[number];
    if (state.is_open()) continue;
    records += data::correction_record(
        corrections_.file(), state.sample->image(),
        {Action::clear, {}, state.decision.was, next_time(), state.decision.identity});
  }
  records += record;

  for (const std::size_t number : added) {
    data::Correction decision = states_[number].decision;
    if (decision.action != Action::clear) {
      decision.time = next_time();
      records += data::correction_record(corrections_.file(), samples_[number].image(), decision);
    }
  }
  corrections_.add(records);
  for (const std::size_t number : removed) {
    states_[number].is_on_page = false;
    coverage_.add(states_[number].label(), -1);
  }
  for (const std::size_t number : added) {
    states_[number].is_on_page = true;
    coverage_.add(states_[number].label());
    queue(number);
  }
}

void Review::set_reader(std::shared_ptr<const model::Reader> reader) {
  const std::lock_guard lock(mutex_);
  reader_ = std::move(reader);
  ++reader_number_;
  legibility_ = {};
  recent_errors_.clear();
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
  queues_.clear();
  for (const LineKind kind : kKinds)
    queues_.emplace_back(std::bind_front(&Review::worth, this, kind));
  for (const std::size_t number : reading_order(samples_)) {
    if (is_due(number)) unread_[index_of(kind_of(number))].push_back(number);
  }
  started_ = std::chrono::steady_clock::now();
}

/// Assesses lines, on behalf of one kind's queue. The lock is released while the network runs.
void Review::read(std::vector<std::size_t> numbers, LineKind kind,
                  std::unique_lock<std::mutex>& lock) {
  std::erase_if(numbers,
                [&](std::size_t number) { return states_[number].reader == reader_number_; });
  const auto [reader, reader_number] = std::pair(reader_, reader_number_);
  std::deque<data::Sample> copies;
  std::vector<const data::Sample*> lines;
  for (const std::size_t number : numbers) {
    lines.push_back(&copies.emplace_back(samples_[number]));
    copies.back().label = states_[number].label();
  }
  ++being_read_[index_of(kind)];
  lock.unlock();
  std::vector<model::Assessment> assessments;
  try {
    assessments = model::assess_lines(*reader, lines, threads_);
  } catch (const std::exception& error) {
    assessments.assign(lines.size(), {.text = {}, .error = error.what()});
  }
  lock.lock();
  --being_read_[index_of(kind)];
  for (std::size_t i = 0; i < numbers.size() && reader_number == reader_number_; ++i) {
    State& state = states_[numbers[i]];
    if (!state.assessment && !assessments[i].error.empty()) log_.warn("{}", assessments[i].error);
    for (const char32_t c : assessments[i].text) ++characters_[c];
    const std::vector<float>& confidence = assessments[i].confidence;
    legibility_.add(confidence.size(), std::reduce(confidence.begin(), confidence.end(), 1.0,
                                                   std::multiplies<double>()));
    if (state.label() != lines[i]->label) assessments[i].rival.gain = 0;
    state.assessment = std::move(assessments[i]);
    state.reader = reader_number;
    queues_[index_of(kind_of(numbers[i]))].add(numbers[i]);
  }
  changed_.notify_all();
}

void Review::read_ahead(const std::stop_token& stop) {
  // Lowers the priority, so that the web page's requests come first. On Linux this affects only the
  // calling thread and the threads that it starts.
  constexpr int kNiceness = 10;
  setpriority(PRIO_PROCESS, 0, kNiceness);
  std::unique_lock lock(mutex_);
  const auto has_unread = [&](LineKind kind) { return !unread_[index_of(kind)].empty(); };
  const auto has_work = [&] {
    return !urgent_.empty() || (!paused_ && std::ranges::any_of(kKinds, has_unread));
  };
  while (changed_.wait(lock, stop, has_work) && !stop.stop_requested()) {
    if (!urgent_.empty()) {
      read(take_some(urgent_), wanted_, lock);
      continue;
    }
    // The user's own labels are few, and their doubts should not wait for a whole book.
    const LineKind kind = has_unread(LineKind::doubted) ? LineKind::doubted
                          : has_unread(wanted_)         ? wanted_
                                                        : *std::ranges::find_if(kKinds, has_unread);
    read(take_some(unread_[index_of(kind)]), kind, lock);
  }
}

}  // namespace crnn::app
