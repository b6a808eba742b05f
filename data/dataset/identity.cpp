#include "data/dataset/identity.h"

#include <unordered_map>

#include "data/sources/corrections.h"
#include "data/sources/duplicate_lines.h"

namespace crnn::data {
namespace {

/// A union-find over fingerprints. Each set is identified by its smallest member, so the result
/// does not depend on the order of the joins.
class Groups {
 public:
  void join(std::uint64_t a, std::uint64_t b) {
    const auto [least, other] = std::minmax({find(a), find(b)});
    if (least != other) parents_[other] = least;
  }

  std::uint64_t find(std::uint64_t member) const {
    while (parents_.contains(member)) member = parents_.at(member);
    return member;
  }

 private:
  std::unordered_map<std::uint64_t, std::uint64_t> parents_;
};

void for_each_sample(Dataset& data, const auto& visit) {
  for (DataEntries* entries : {&data.train, &data.val}) {
    for (DataEntry& entry : *entries) std::ranges::for_each(entry.listing.samples, visit);
  }
}

}  // namespace

void identify_lines(Dataset& data) {
  Groups groups;
  std::vector<Sample*> on_pages;
  const Sample* previous = nullptr;
  for_each_sample(data, [&](Sample& sample) {
    if (previous != nullptr && have_one_label_entry(*previous, sample)) {
      groups.join(previous->content, sample.content);
    }
    previous = &sample;
    if (sample.page != 0) on_pages.push_back(&sample);
  });
  for (const auto& [first, duplicate] : find_duplicate_lines(on_pages, &Sample::page)) {
    groups.join(first->content, duplicate->content);
  }
  for_each_sample(data, [&](Sample& sample) { sample.identity = groups.find(sample.content); });
}

}  // namespace crnn::data
