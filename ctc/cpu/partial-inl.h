// Operations that Highway has had since 1.1. Debian 12 and Ubuntu 24.04 come with 1.0.
// Highway includes this once per instruction set, hence the toggling guard.
#if defined(CRNN_CTC_CPU_PARTIAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRNN_CTC_CPU_PARTIAL_INL_H
#undef CRNN_CTC_CPU_PARTIAL_INL_H
#else
#define CRNN_CTC_CPU_PARTIAL_INL_H
#endif

#include <cstring>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crnn::ctc::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_MAJOR > 1 || HWY_MINOR >= 1

using hn::LoadN;
using hn::LoadNOr;
using hn::ReduceSum;
using hn::StoreN;

#else

// These are variables so that a call never finds the forerunners that 1.0.7 has.
inline constexpr auto LoadNOr = [](auto rest, auto tag, const auto* from,
                                   std::size_t count) HWY_ATTR {
  hn::TFromV<decltype(rest)> lanes[hn::MaxLanes(decltype(tag){})];
  hn::StoreU(rest, tag, lanes);
  std::memcpy(lanes, from, count * sizeof(*from));
  return hn::LoadU(tag, lanes);
};

inline constexpr auto LoadN = [](auto tag, const auto* from, std::size_t count) HWY_ATTR {
  hn::TFromD<decltype(tag)> lanes[hn::MaxLanes(decltype(tag){})] = {};
  std::memcpy(lanes, from, count * sizeof(*from));
  return hn::LoadU(tag, lanes);
};

inline constexpr auto StoreN = [](auto value, auto tag, auto* to, std::size_t count) HWY_ATTR {
  hn::TFromD<decltype(tag)> lanes[hn::MaxLanes(decltype(tag){})];
  hn::StoreU(value, tag, lanes);
  std::memcpy(to, lanes, count * sizeof(*to));
};

inline constexpr auto ReduceSum = [](auto tag, auto value)
                                      HWY_ATTR { return hn::GetLane(hn::SumOfLanes(tag, value)); };

#endif

}  // namespace crnn::ctc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
