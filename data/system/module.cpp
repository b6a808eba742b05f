#include "data/system/module.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "data/system/input_error.h"
#include "data/system/installation.h"

namespace crnn::data {

void* find_in_module(const Module& module, const char* symbol) {
  const auto file = installation_folder() / fmt::format("lib/libcrnn_{}.so", module.name);
  const int scope = module.symbols == Module::Symbols::isolated ? RTLD_DEEPBIND
                    : module.symbols == Module::Symbols::shared ? RTLD_GLOBAL
                                                                : RTLD_LOCAL;
  void* handle = dlopen(file.c_str(), RTLD_NOW | scope);
  if (void* address = handle == nullptr ? nullptr : dlsym(handle, symbol)) return address;
  throw InputError(fmt::format("{} does not load: {}", module.need, dlerror()), module.remedy);
}

}  // namespace crnn::data
