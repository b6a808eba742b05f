#include "model/io/pth/globals.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "model/io/pth/faults.h"

namespace crnn::model::pth {
namespace {

// Beside tensors, what trainers keep in a checkpoint: a scheduler's counter, a device, a score.
constexpr auto kCallables = std::to_array<std::string_view>(
    {kOrderedDict, kRebuildTensor, kRebuildParameter, "torch.Size", "__builtin__.set",
     "collections.Counter", "torch.device", "_codecs.encode", "numpy.dtype",
     "numpy.core.multiarray.scalar", "numpy._core.multiarray.scalar"});

constexpr auto kQuantisedParts = std::to_array<std::string_view>(
    {"torch._utils._rebuild_qtensor", "torch.qint8", "torch.QInt8Storage", "torch.ScriptObject"});

}  // namespace

const ElementType* element_type(std::string_view name) {
  const auto found = std::ranges::find(element_types(), name, &ElementType::name);
  return found == element_types().end() ? nullptr : &*found;
}

std::string_view allowed_global(std::string_view python_module, std::string_view name) {
  const std::string full = std::string(python_module) + "." + std::string(name);
  if (const ElementType* type = element_type(full)) return type->name;
  if (const auto found = std::ranges::find(kCallables, full); found != kCallables.end()) {
    return *found;
  }
  if (std::ranges::find(kQuantisedParts, full) != kQuantisedParts.end()) {
    throw InputError(
        "it is a quantised model (" + quote(full) + ")",
        "use the original .pth; easyocr.Reader quantises its copy unless given quantize=False");
  }
  throw InputError("it refers to the Python object " + quote(full) +
                       ", but only tensors and plain containers are read, not whole pickled models",
                   kSaveStateDict);
}

}  // namespace crnn::model::pth
