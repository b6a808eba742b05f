#pragma once

#include <functional>
#include <vector>

namespace crnn::ctc::bench {

using Work = std::function<void()>;

// The median seconds per call of each contender. They take turns, so that a change in the machine's
// load or clock falls on all alike. `finish` waits for whatever they have queued.
std::vector<double> time_in_turns(const std::vector<Work>& contenders, const Work& finish);

}  // namespace crnn::ctc::bench
