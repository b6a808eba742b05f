#include "model/device/torch/choose_card.h"

#include <charconv>

#include <fmt/format.h>

#include "data/system/input_error.h"
#include "model/device/torch/diagnosis.h"
#include "model/device/torch/self_test.h"

namespace crnn::model {
namespace {

/// `auto` and `cuda` give each rank of a machine a card of its own.
std::size_t card_index(const std::string& device, const Facts& facts, const Ranks& ranks) {
  // A cluster scheduler may make only one card visible to each rank.
  if (device == "auto" || device == "cuda") return facts.cards.size() > 1 ? ranks.local_rank() : 0;
  std::size_t index = 0;
  const char* end = device.data() + device.size();
  if (device.starts_with("cuda:")) {
    const auto parsed = std::from_chars(device.data() + 5, end, index);
    if (parsed.ec == std::errc() && parsed.ptr == end) return index;
  }
  throw InputError(fmt::format("the device is '{}'", device),
                   "it must be auto, cpu, cuda or cuda:N");
}

std::optional<Finding> try_card(const Facts& facts, std::size_t index, const std::string& device) {
  if (auto finding = diagnose(facts, index)) return finding;
  for (const SelfTest& test : run_self_tests(device)) {
    if (!test.failure.empty()) return failed_self_test(device, test.name, test.failure);
  }
  return std::nullopt;
}

}  // namespace

std::optional<ChosenCard> choose_card(const std::string& asked, const Ranks& ranks,
                                      const Log& log) {
  const Facts facts = gather_facts();
  const std::size_t index = card_index(asked, facts, ranks);
  const std::string device = fmt::format("cuda:{}", index);
  const std::optional<Finding> finding = try_card(facts, index, device);
  if (!finding) {
    log.info("using {}, {}, which passed its self-test", device, facts.cards[index].name);
    return {{device, fastest_precision(facts.cards[index])}};
  }
  if (asked != "auto") {
    throw InputError(fmt::format("the device is {}, but {}", asked, finding->cause),
                     finding->remedy);
  }
  if (finding->is_by_design()) {
    log.info("using the CPU, since {}", finding->cause);
  } else {
    log.warn("using the CPU, since {}\n  {}", finding->cause, finding->remedy);
  }
  return std::nullopt;
}

}  // namespace crnn::model
