#include "model/io/pth/state_dict.h"

#include <algorithm>
#include <set>
#include <utility>

namespace crnn::model::pth {
namespace {

constexpr int kMaxWrappers = 4;
constexpr std::size_t kMaxCandidatesNamed = 8;
constexpr std::size_t kMaxNameLength = 256;

struct Located {
  const Value* dict;
  std::string keys;  ///< The keys that lead to it, as Python subscripts.
};

bool is_name(const Value& key) {
  return key.kind == Kind::text && key.text.size() <= kMaxNameLength;
}

/// A dot tells `layer.weight` from a wrapper's `loss` or an optimiser's `exp_avg`.
bool has_weight(const Value& dict) {
  for (std::size_t i = 0; i < dict.items.size(); i += 2) {
    const Value& key = *dict.items[i];
    if (is_name(key) && key.text.find('.') != std::string_view::npos &&
        is_tensor(*dict.items[i + 1])) {
      return true;
    }
  }
  return false;
}

/// Searches level by level, and each dict once, so that cycles and sharing cost nothing.
std::vector<Located> find_state_dicts(const Value& root) {
  std::vector<Located> found;
  if (root.kind != Kind::dict) return found;
  std::vector<Located> level = {{&root, ""}};
  std::set<const Value*> seen = {&root};
  for (int depth = 0; depth <= kMaxWrappers; ++depth) {
    for (const Located& place : std::exchange(level, {})) {
      if (has_weight(*place.dict)) {
        found.push_back(place);
        continue;
      }
      const auto& items = place.dict->items;
      for (std::size_t i = 0; i < items.size(); i += 2) {
        const Value* child = items[i + 1];
        if (is_name(*items[i]) && child->kind == Kind::dict && seen.insert(child).second) {
          level.push_back({child, place.keys + "[" + quote(items[i]->text) + "]"});
        }
      }
    }
  }
  return found;
}

const Value& only_state_dict(const Value& root) {
  const std::vector<Located> found = find_state_dicts(root);
  if (found.empty()) throw InputError("it holds no state dict", kSaveStateDict);
  if (found.size() == 1) return *found[0].dict;
  std::string places = found[0].keys;
  for (std::size_t i = 1; i < std::min(found.size(), kMaxCandidatesNamed); ++i) {
    places += ", " + found[i].keys;
  }
  throw InputError("it holds " + std::to_string(found.size()) + " state dicts: " + places,
                   "save the one that you want: torch.save(torch.load(PATH, map_location='cpu')" +
                       found[0].keys + ", NEW_PATH)");
}

/// Strips the prefixes that DataParallel and torch.compile add, in any order and number.
std::string_view bare_name(std::string_view name) {
  while (name.starts_with("module.") || name.starts_with("_orig_mod.")) {
    name.remove_prefix(name.find('.') + 1);
  }
  return name;
}

}  // namespace

Weights read_state_dict(const Value& root, const StorageBytes& storage_bytes, Budget& budget) {
  const auto& items = only_state_dict(root).items;
  Weights weights;
  for (std::size_t i = 0; i < items.size(); i += 2) {
    if (!is_name(*items[i])) damaged("its state dict has a key that is not a name");
    const std::string name(bare_name(items[i]->text));
    const Value& value = *items[i + 1];
    if (!is_tensor(value)) {
      throw InputError("entry " + quote(name) + " of its state dict is not a tensor",
                       kSaveStateDict);
    }
    if (name.ends_with(".num_batches_tracked")) continue;
    // Later messages quote these names as they are.
    if (std::ranges::any_of(name, [](char c) { return c < ' ' || c > '~'; })) {
      throw InputError("tensor " + quote(name) + " has a name that is not printable ASCII",
                       "only EasyOCR's own networks can be loaded");
    }
    if (!weights.emplace(name, read_tensor(value, name, storage_bytes, budget)).second) {
      throw InputError("it holds tensor " + quote(name) + " twice", kSaveStateDict);
    }
  }
  return weights;
}

}  // namespace crnn::model::pth
