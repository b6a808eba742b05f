#include "model/read/pattern.h"

#include <algorithm>
#include <functional>
#include <set>

#include <fmt/format.h>

#include "data/system/input_error.h"
#include "data/text/character_sets.h"

namespace crnn::model {
namespace {

using Set = std::function<bool(char32_t)>;

constexpr int kMostStates = 500;
constexpr int kMostDepth = 50;

/// A part of the pattern, as in Glushkov's construction. The default matches the empty text.
struct Part {
  std::set<int> first = {};
  std::set<int> last = {};
  bool may_be_empty = true;
};

class Compiler {
 public:
  Compiler(TextView pattern, const ModelSpec& spec, std::span<const int> blocked)
      : pattern_(pattern), spec_(spec), blocked_(blocked.begin(), blocked.end()) {}

  ctc::Automaton run() {
    if (pattern_.empty()) refuse("it is empty");
    automaton_.states.emplace_back();
    const Part all = join({{0}, {0}, false}, alternatives(0));
    if (at_ < pattern_.size()) refuse("a ) has no (");
    for (const int state : all.last) automaton_.states[state].is_final = true;
    return std::move(automaton_);
  }

 private:
  [[noreturn]] void refuse(const std::string& cause, const std::string& remedy = {}) const {
    throw InputError(fmt::format("{}, at character {}", cause, std::max<std::size_t>(at_, 1)),
                     remedy);
  }

  bool is_next(TextView characters) const {
    return at_ < pattern_.size() && characters.find(pattern_[at_]) != TextView::npos;
  }

  bool take(TextView text) {
    const bool is_there = pattern_.substr(at_).starts_with(text);
    if (is_there) at_ += text.size();
    return is_there;
  }

  char32_t next() {
    if (at_ == pattern_.size()) refuse("it ends too early");
    return pattern_[at_++];
  }

  void link(const Part& from, const Part& to) {
    for (const int state : to.first) {
      std::vector<int>& known = automaton_.states[state].predecessors;
      for (const int before : from.last) {
        if (std::ranges::find(known, before) == known.end()) known.push_back(before);
      }
    }
  }

  Part join(Part a, Part b) {
    link(a, b);
    if (a.may_be_empty) a.first.merge(b.first);
    if (b.may_be_empty) b.last.merge(a.last);
    return {std::move(a.first), std::move(b.last), a.may_be_empty && b.may_be_empty};
  }

  Part alternatives(int depth) {
    if (depth > kMostDepth) refuse("it has too many groups within each other");
    Part all{.may_be_empty = false};
    do {
      Part branch;
      if (depth == 0) take(U"^");
      while (at_ < pattern_.size() && !is_next(U"|)")) {
        const TextView rest = pattern_.substr(at_);
        if (depth == 0 && (rest == U"$" || rest.starts_with(U"$|"))) {
          ++at_;
        } else {
          branch = join(std::move(branch), repeated(depth));
        }
      }
      all.first.merge(branch.first);
      all.last.merge(branch.last);
      all.may_be_empty |= branch.may_be_empty;
    } while (take(U"|"));
    return all;
  }

  std::optional<int> number() {
    std::optional<int> value;
    while (is_next(U"0123456789")) {
      value = 10 * value.value_or(0) + static_cast<int>(next() - U'0');
      if (*value > kMostStates) refuse(fmt::format("a count is over {}", kMostStates));
    }
    return value;
  }

  /// The least and the most times that the last part occurs. An unset most is endless.
  std::pair<int, std::optional<int>> count() {
    if (take(U"*")) return {0, {}};
    if (take(U"+")) return {1, {}};
    if (take(U"?")) return {0, 1};
    if (!take(U"{")) return {1, 1};
    const std::optional<int> least = number();
    const std::optional<int> most = take(U",") ? number() : least;
    if (!take(U"}") || (!least && !most) || (most && most < least) || most == 0)
      refuse("a count must be as in {3}, {2,} or {2,4}", "for the character, write \\{");
    return {least.value_or(0), most};
  }

  /// Each repeat needs states of its own, so its text is compiled again.
  Part repeated(int depth) {
    const std::size_t start = at_;
    Part copy = atom(depth);
    if (copy.first.empty()) refuse("a group is empty");
    const std::size_t before_count = at_;
    const auto [least, most] = count();
    if (at_ > before_count) take(U"?");  // Laziness changes no whole match.
    const std::size_t end = at_;
    Part all;
    for (int done = 1;; ++done) {
      const bool is_last = done >= most.value_or(least);
      if (is_last && !most) link(copy, copy);
      copy.may_be_empty |= done > least;
      all = join(std::move(all), std::move(copy));
      if (is_last) break;
      at_ = start;
      copy = atom(depth);
    }
    at_ = end;
    return all;
  }

  Part atom(int depth) {
    const std::size_t start = at_;
    if (take(U"(")) {
      if (!take(U"?:") && is_next(U"?"))
        refuse("of the groups that start with (?, only (?: is known");
      Part group = alternatives(depth + 1);
      if (!take(U")")) refuse("a ( has no )");
      return group;
    }
    if (is_next(U"*+?{^$")) {
      const std::string sign = data::to_utf8(Text(1, next()));
      refuse(sign + " cannot stand here", "for the character, write \\" + sign);
    }
    const Set set = take(U".")   ? [](char32_t) { return true; }
                    : take(U"[") ? brackets()
                                 : named_set();
    if (set) return state_for(set, pattern_.substr(start, at_ - start));
    const Text letter(1, character());
    Part all;
    for (const char32_t c :
         spec_.charset.contains(letter[0]) ? letter : data::normalize(letter, spec_.text.normalize))
      all = join(std::move(all), state_for([c](char32_t other) { return other == c; }, letter));
    return all;
  }

  /// Null if none is next.
  Set named_set() {
    Set word = [](char32_t c) {
      return data::is_letter(c) || data::is_mark(c) || data::is_digit(c) || c == U'_';
    };
    if (take(U"\\d")) return data::is_digit;
    if (take(U"\\D")) return std::not_fn(data::is_digit);
    if (take(U"\\s")) return data::is_space;
    if (take(U"\\S")) return std::not_fn(data::is_space);
    if (take(U"\\w")) return word;
    if (take(U"\\W")) return std::not_fn(word);
    if (!take(U"[:")) return {};
    Text name;
    while (!take(U":]")) name += next();
    // The presets hold a space for the sake of charsets, but [[:latin:]]{3} means three letters.
    return [characters = data::preset_named(data::to_utf8(name))](char32_t c) {
      return c != U' ' && characters.find(c) != TextView::npos;
    };
  }

  char32_t character() {
    if (!take(U"\\")) return next();
    const char32_t c = next();
    if (data::is_letter(c) || data::is_digit(c))
      refuse(fmt::format("\\{} is not known", data::to_utf8({&c, 1})),
             R"(the classes are \d, \w, \s and their capitals)");
    return c;
  }

  Set brackets() {
    if (const TextView rest = pattern_.substr(at_);
        rest.starts_with(U":") && rest.find(U":]", 1) + 1 == rest.find(U']') && rest.find(U']') > 2)
      refuse("a preset belongs within brackets", "write it as in [[:latin:]]");
    const bool is_negated = take(U"^");
    std::vector<Set> members;
    while (members.empty() || !take(U"]")) {
      if (members.emplace_back(named_set())) continue;
      const char32_t low = character();
      const char32_t high =
          !pattern_.substr(at_).starts_with(U"-]") && take(U"-") ? character() : low;
      if (high < low) refuse("a range runs backwards");
      members.back() = [=](char32_t c) { return c >= low && c <= high; };
    }
    return [=](char32_t c) {
      return is_negated != std::ranges::any_of(members, [&](const Set& has) { return has(c); });
    };
  }

  Part state_for(const Set& has, TextView spelling) {
    const auto state = static_cast<int>(automaton_.states.size());
    if (state > kMostStates)
      refuse(fmt::format("with its repeats written out, it has over {} characters", kMostStates));
    std::vector<int>& labels = automaton_.states.emplace_back().labels;
    for (int label = 1; const char32_t c : spec_.charset.characters()) {
      if (has(c) && !blocked_.contains(label)) labels.push_back(label);
      ++label;
    }
    if (labels.empty()) {
      refuse(fmt::format("the model may read no character of {}", data::to_utf8(spelling)),
             "crnn info shows its charset");
    }
    return {{state}, {state}, false};
  }

  TextView pattern_;
  const ModelSpec& spec_;
  std::set<int> blocked_;
  std::size_t at_ = 0;
  ctc::Automaton automaton_;
};

}  // namespace

ctc::Automaton compile_pattern(TextView pattern, const ModelSpec& spec,
                               std::span<const int> blocked_classes) {
  return Compiler(pattern, spec, blocked_classes).run();
}

}  // namespace crnn::model
