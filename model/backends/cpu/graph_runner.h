#pragma once

#include <map>
#include <memory>

#include "model/backends/cpu/convolution.h"

namespace crnn::model::cpu {

/// A network's image layers, with their weights packed for our kernels.
class GraphRunner {
 public:
  GraphRunner(Graph graph, const Weights& weights, kernels::Threads threads, const Int8& int8);

  Activations run(Activations image) const;

 private:
  Graph graph_;
  std::map<std::string, Convolution> convolutions_;  ///< By their layers' names.
};

}  // namespace crnn::model::cpu
