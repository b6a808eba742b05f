#pragma once

#include <stdexcept>
#include <string>

namespace crnn::data {

/// A fault in what the user gave us, as opposed to a failure of the program or the machine.
class InputError : public std::runtime_error {
 public:
  /// `cause` starts with the place (`file:line: `) where there is one; `remedy` says what to do.
  explicit InputError(const std::string& cause, const std::string& remedy = {})
      : std::runtime_error(remedy.empty() ? cause : cause + "\n  " + remedy) {}
};

}  // namespace crnn::data

namespace crnn {
using data::InputError;  // Every layer throws it.
}  // namespace crnn
