#include <regex>

#include "model/device/torch/facts.h"

namespace crnn::model {

CompiledFor parse_architectures(const std::string& text) {
  const bool from_nvcc = text.find_first_of("=:") != std::string::npos;
  const std::regex entry(from_nvcc ? R"(code=(sm|compute)_(\d{2,3}))"
                                   : R"(()(\d{2,3})[af]?(-\w+)?)");
  CompiledFor compiled;
  for (std::sregex_iterator match(text.begin(), text.end(), entry), end; match != end; ++match) {
    const int architecture = std::stoi((*match)[2]);
    const std::string kind = (*match)[from_nvcc ? 1 : 3];
    if (kind != "compute" && kind != "-virtual") compiled.machine_code.push_back(architecture);
    if (kind != "sm" && kind != "-real") compiled.ptx.push_back(architecture);
  }
  return compiled;
}

}  // namespace crnn::model
