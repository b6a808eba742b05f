#include "model/io/pth/tensor.h"

#include <algorithm>
#include <limits>

namespace crnn::model::pth {
namespace {

// With these limits, no sum or product below can overflow.
constexpr std::size_t kMaxRank = 8;
constexpr std::int64_t kMaxDimension = std::numeric_limits<std::int32_t>::max();
constexpr std::int64_t kMaxElements = kMaxDimension + 1;

struct View {
  Storage storage;
  std::int64_t offset;  ///< In elements, as are the strides.
  Shape shape;
  Shape strides;
};

bool is_call(const Value& value, std::string_view callable) {
  return value.kind == Kind::call && value.text == callable;
}

std::int64_t as_size(const Value& value, const std::string& what) {
  if (value.kind != Kind::integer || value.integer < 0 || value.integer > kMaxDimension) {
    damaged(what + " has a size, stride or offset that is out of range");
  }
  return value.integer;
}

Shape as_sizes(const Value& value, const std::string& what) {
  if (value.kind != Kind::tuple || value.items.size() > kMaxRank) {
    damaged(what + " has a malformed shape");
  }
  Shape sizes;
  for (const Value* item : value.items) sizes.push_back(as_size(*item, what));
  return sizes;
}

View as_view(const Value& value, const std::string& what) {
  // A Parameter is (tensor, requires_grad, hooks).
  const bool wrapped = is_call(value, kRebuildParameter) && value.items.size() == 3;
  const Value& tensor = wrapped ? *value.items[0] : value;
  // A tensor is (storage, offset, shape, strides, requires_grad, hooks), and then flags if any.
  const auto& arguments = tensor.items;
  if (!is_call(tensor, kRebuildTensor) || arguments.size() < 6) damaged(what + " is malformed");
  if (arguments.size() > 6) {
    throw InputError(what + " is a lazily negated or conjugated view",
                     "save a clone() of it instead");
  }
  View view{as_storage(*arguments[0]), as_size(*arguments[1], what), as_sizes(*arguments[2], what),
            as_sizes(*arguments[3], what)};
  if (view.shape.size() != view.strides.size()) damaged(what + " has a malformed shape");
  return view;
}

/// The count saturates at a number that exceeds any budget, so it cannot overflow.
std::int64_t element_count(const Shape& shape) {
  std::int64_t count = 1;
  for (const std::int64_t size : shape) count = std::min(count * size, kMaxElements);
  return count;
}

/// For a view that is not empty.
bool fits_storage(const View& view) {
  std::int64_t last = view.offset;
  for (std::size_t axis = 0; axis < view.shape.size() && last < view.storage.count; ++axis) {
    last += (view.shape[axis] - 1) * view.strides[axis];
  }
  return last < view.storage.count;
}

std::vector<float> gather(const View& view, std::int64_t count, std::string_view bytes) {
  const ElementType& type = *view.storage.type;
  std::vector<float> values(count);
  Shape index(view.shape.size(), 0);
  std::int64_t position = view.offset;
  for (float& value : values) {
    value = type.to_float(&bytes[position * type.size]);
    for (std::size_t axis = index.size(); axis-- > 0;) {
      position += view.strides[axis];
      if (++index[axis] < view.shape[axis]) break;
      position -= view.shape[axis] * view.strides[axis];
      index[axis] = 0;
    }
  }
  return values;
}

}  // namespace

Storage as_storage(const Value& value) {
  // ("storage", class, key, device, count), to which the older container adds None.
  const auto& fields = value.items;
  const bool well_formed =
      value.kind == Kind::persistent &&
      (fields.size() == 5 || (fields.size() == 6 && fields[5]->kind == Kind::none)) &&
      fields[0]->text == "storage" && fields[1]->kind == Kind::global &&
      element_type(fields[1]->text) != nullptr && fields[2]->kind == Kind::text &&
      fields[2]->text.size() <= 64;  // PyTorch's keys are a counter or an address.
  if (!well_formed) damaged("it has a malformed reference to a storage");
  return {fields[2]->text, element_type(fields[1]->text), as_size(*fields[4], "a storage")};
}

bool is_tensor(const Value& value) {
  return is_call(value, kRebuildTensor) || is_call(value, kRebuildParameter);
}

Array read_tensor(const Value& tensor, std::string_view name, const StorageBytes& storage_bytes,
                  Budget& budget) {
  const std::string what = "tensor " + quote(name);
  const View view = as_view(tensor, what);
  if (view.storage.type->to_float == nullptr) {
    throw InputError(what + " holds integers (" + std::string(view.storage.type->name) + ")",
                     "weights must be fp16, bf16, fp32 or fp64");
  }
  const std::string_view bytes = storage_bytes(view.storage.key);
  if (bytes.size() != view.storage.bytes()) damaged("the storage of " + what + " has another size");
  const std::int64_t count = element_count(view.shape);
  if (count > 0 && !fits_storage(view)) damaged(what + " reaches outside its storage");
  budget.spend(
      count == kMaxElements ? std::numeric_limits<std::uint64_t>::max() : count * sizeof(float),
      what);
  return {view.shape, gather(view, count, bytes)};
}

}  // namespace crnn::model::pth
