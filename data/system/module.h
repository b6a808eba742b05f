#pragma once

#include <string>

// Libraries that are optional, slow to load or seldom needed are in modules of their own in lib/.

namespace crnn::data {

struct Module {
  const char* name;  ///< Its file is libcrnn_NAME.so.
  const char* need;  ///< What it provides, as the subject of "... does not load".
  const char* remedy;
  /// `shared` symbols serve whatever is loaded later. `isolated` libraries prefer their own symbols
  /// to the program's of the same name.
  enum class Symbols { local, shared, isolated } symbols = Symbols::local;
};

/// The address of a function or variable with C linkage. Throws InputError.
void* find_in_module(const Module& module, const char* symbol);

}  // namespace crnn::data
