#include "model/builtin/base_model.h"

// A megabyte written as an array would take the compiler many seconds.
asm(".pushsection .rodata\n"
    ".balign 8\n"
    "crnn_base_model_begin:\n"
    ".incbin \"" CRNN_BASE_FILE
    "\"\n"
    "crnn_base_model_end:\n"
    ".balign 8\n"
    "crnn_finder_begin:\n"
    ".incbin \"" CRNN_FINDER_FILE
    "\"\n"
    "crnn_finder_end:\n"
    ".popsection");

namespace crnn::model {

extern "C" [[gnu::visibility("hidden")]] const char crnn_base_model_begin[];
extern "C" [[gnu::visibility("hidden")]] const char crnn_base_model_end[];

extern "C" [[gnu::visibility("hidden")]] const char crnn_finder_begin[];
extern "C" [[gnu::visibility("hidden")]] const char crnn_finder_end[];

std::string_view built_in_finder_bytes() {
  return {crnn_finder_begin, crnn_finder_end};
}

std::string_view base_model_bytes() {
  return {crnn_base_model_begin, crnn_base_model_end};
}

}  // namespace crnn::model
