#include "model/io/pth/pickle.h"

#include <cstring>
#include <map>
#include <utility>

#include "model/io/pth/globals.h"
#include "model/io/pth/opcodes.h"

namespace crnn::model::pth {
namespace {

// A ResNet with its optimiser's state takes about 30,000.
constexpr std::size_t kMaxSteps = 1'000'000;

using Items = std::vector<const Value*>;

/// Pickle's stack machine, with calls recorded instead of made.
class Machine {
 public:
  Machine(ByteReader& bytes, std::deque<Value>& values) : bytes_(bytes), values_(values) {}

  const Value* run() {
    for (auto op = bytes_.number<Op>(); op != Op::stop; op = bytes_.number<Op>()) {
      count_steps(1);
      step(op);
    }
    if (stack_.size() != 1 || !marks_.empty()) damaged("its pickle does not end with one object");
    return stack_.back();
  }

 private:
  void step(Op op) {
    // clang-format off
    switch (op) {
      case Op::proto:            bytes_.take(1); break;
      case Op::frame:            bytes_.take(8); break;
      case Op::mark:             marks_.push_back(stack_.size()); break;

      case Op::none:             push({Kind::none}); break;
      case Op::newtrue:
      case Op::newfalse:         push({Kind::opaque}); break;
      case Op::binfloat:         push_opaque(bytes_.take(8)); break;
      case Op::short_binbytes:   push_opaque(bytes_.counted<std::uint8_t>()); break;
      case Op::binbytes:         push_opaque(bytes_.counted<std::uint32_t>()); break;
      case Op::binint1:          push({Kind::integer, bytes_.number<std::uint8_t>()}); break;
      case Op::binint2:          push({Kind::integer, bytes_.number<std::uint16_t>()}); break;
      case Op::binint:           push({Kind::integer, bytes_.number<std::int32_t>()}); break;
      case Op::long1:            push_long(bytes_.counted<std::uint8_t>()); break;
      case Op::short_binstring:
      case Op::short_binunicode: push({Kind::text, 0, bytes_.counted<std::uint8_t>()}); break;
      case Op::binstring:
      case Op::binunicode:       push({Kind::text, 0, bytes_.counted<std::uint32_t>()}); break;

      case Op::empty_tuple:      push({Kind::tuple}); break;
      case Op::tuple1:           push({Kind::tuple, 0, {}, pop_items(1)}); break;
      case Op::tuple2:           push({Kind::tuple, 0, {}, pop_items(2)}); break;
      case Op::tuple3:           push({Kind::tuple, 0, {}, pop_items(3)}); break;
      case Op::tuple:            push({Kind::tuple, 0, {}, pop_to_mark()}); break;
      case Op::empty_set:
      case Op::empty_list:       push({Kind::list}); break;
      case Op::append:           extend(Kind::list, pop_items(1)); break;
      case Op::additems:
      case Op::appends:          extend(Kind::list, pop_to_mark()); break;
      case Op::empty_dict:       push({Kind::dict}); break;
      case Op::setitem:          extend(Kind::dict, pop_items(2)); break;
      case Op::setitems:         extend(Kind::dict, pop_to_mark()); break;

      case Op::binput:           remember(bytes_.number<std::uint8_t>()); break;
      case Op::long_binput:      remember(bytes_.number<std::uint32_t>()); break;
      case Op::memoize:          remember(memo_.size()); break;
      case Op::binget:           recall(bytes_.number<std::uint8_t>()); break;
      case Op::long_binget:      recall(bytes_.number<std::uint32_t>()); break;

      case Op::global:           push_global_from_lines(); break;
      case Op::stack_global:     push_global_from_stack(); break;
      case Op::inst:             push_global_from_lines(); refuse(op);  // Its name says more.
      case Op::reduce:           reduce(); break;
      case Op::build:            drop_attributes(); break;
      case Op::binpersid:        push({Kind::persistent, 0, {}, copy(pop(Kind::tuple))}); break;
      default:                   refuse(op);
    }
    // clang-format on
  }

  [[noreturn]] static void refuse(Op op) {
    throw InputError("it uses pickle opcode " + std::to_string(static_cast<int>(op)) +
                         ", which tensors and plain containers do not need",
                     kSaveStateDict);
  }

  void count_steps(std::size_t count) {
    steps_ += count;
    if (steps_ > kMaxSteps) {
      throw InputError("its pickle takes more than " + std::to_string(kMaxSteps) + " steps",
                       kSaveStateDict);
    }
  }

  /// The memo lets two bytes stand for a long tuple, so each item copied counts as a step.
  Items copy(const Value& container) {
    count_steps(container.items.size());
    return container.items;
  }

  void push(Value value) { stack_.push_back(&values_.emplace_back(std::move(value))); }
  void push_opaque(std::string_view bytes) { push({Kind::opaque, 0, bytes}); }

  void push_long(std::string_view digits) {
    if (digits.size() > sizeof(std::int64_t)) return push_opaque(digits);
    const bool negative = !digits.empty() && (digits.back() & 0x80) != 0;
    std::int64_t value = negative ? -1 : 0;
    std::memcpy(&value, digits.data(), digits.size());
    push({Kind::integer, value});
  }

  void push_global_from_lines() {
    const std::string_view python_module = bytes_.line();
    push({Kind::global, 0, allowed_global(python_module, bytes_.line())});
  }

  void push_global_from_stack() {
    const std::string_view name = pop(Kind::text).text;
    push({Kind::global, 0, allowed_global(pop(Kind::text).text, name)});
  }

  void require_items(std::size_t count) const {
    const std::size_t above_mark = stack_.size() - (marks_.empty() ? 0 : marks_.back());
    if (count > above_mark) damaged("its pickle uses an object that it has not made");
  }

  Value& top(Kind kind) {
    require_items(1);
    if (stack_.back()->kind != kind) damaged("its pickle has an object of the wrong type");
    return *stack_.back();
  }

  const Value& pop(Kind kind) {
    const Value& value = top(kind);
    stack_.pop_back();
    return value;
  }

  Items pop_items(std::size_t count) {
    require_items(count);
    Items items(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  Items pop_to_mark() {
    if (marks_.empty()) damaged("its pickle closes a container that it has not opened");
    Items items = pop_items(stack_.size() - marks_.back());
    marks_.pop_back();
    return items;
  }

  void extend(Kind kind, const Items& items) {
    if (kind == Kind::dict && items.size() % 2 != 0) damaged("its pickle has a key with no value");
    Items& target = top(kind).items;
    target.insert(target.end(), items.begin(), items.end());
  }

  void remember(std::size_t slot) {
    require_items(1);
    memo_[slot] = stack_.back();
  }

  void recall(std::size_t slot) {
    const auto found = memo_.find(slot);
    if (found == memo_.end()) damaged("its pickle recalls an object that it has not stored");
    stack_.push_back(found->second);
  }

  void reduce() {
    const Value& arguments = pop(Kind::tuple);
    const std::string_view callable = pop(Kind::global).text;
    if (callable != kOrderedDict) return push({Kind::call, 0, callable, copy(arguments)});
    push({Kind::dict});
    if (arguments.items.empty()) return;
    // Python 2 passed the entries as a list of pairs.
    if (arguments.items.size() != 1 || arguments.items[0]->kind != Kind::list) {
      damaged("its pickle has a malformed OrderedDict");
    }
    for (const Value* pair : copy(*arguments.items[0])) extend(Kind::dict, copy(*pair));
  }

  /// A state dict has a `_metadata` attribute, with versions that do not affect its weights. A
  /// NumPy type has a tuple of state.
  void drop_attributes() {
    require_items(2);
    if (stack_.back()->kind == Kind::tuple) {
      stack_.pop_back();
      top(Kind::call);
      return;
    }
    pop(Kind::dict);
    top(Kind::dict);
  }

  ByteReader& bytes_;
  std::deque<Value>& values_;
  std::vector<Value*> stack_;
  std::vector<std::size_t> marks_;
  std::map<std::size_t, Value*> memo_;  // Ordered, since a file could choose colliding hashes.
  std::size_t steps_ = 0;
};

}  // namespace

Pickle::Pickle(ByteReader& bytes) : root_(Machine(bytes, values_).run()) {}

}  // namespace crnn::model::pth
