#pragma once

#include <string>
#include <string_view>

#include "data/system/input_error.h"

namespace crnn::model::pth {

/// The remedy for a file that is intact, but holds more than we read.
inline constexpr const char* kSaveStateDict =
    "if you trust the file, load it in Python and save only the weights: "
    "torch.save(model.state_dict(), PATH)";

/// For bytes that PyTorch cannot have written. `parse_pth` adds the file's name.
[[noreturn]] inline void damaged(const std::string& cause) {
  throw InputError("damaged checkpoint: " + cause, "copy or download the file again");
}

/// A name from the file, quoted for a message, where it must not flood or control a terminal.
inline std::string quote(std::string_view name) {
  constexpr std::size_t kLongest = 120;
  std::string text = "'";
  for (const char c : name.substr(0, kLongest)) text += c >= ' ' && c <= '~' ? c : '?';
  return text + (name.size() > kLongest ? "...'" : "'");
}

}  // namespace crnn::model::pth
