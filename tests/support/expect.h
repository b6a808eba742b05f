#pragma once

#include <string>

#include <gtest/gtest.h>

#include "data/system/input_error.h"

namespace crnn {

/// Passes if `action` throws an InputError whose message holds `part`.
template <typename Action>
testing::AssertionResult refuses(const Action& action, const std::string& part) {
  try {
    action();
  } catch (const InputError& error) {
    if (std::string(error.what()).find(part) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the message is: " << error.what();
  }
  return testing::AssertionFailure() << "nothing was refused";
}

}  // namespace crnn
