#pragma once

#include <functional>
#include <memory>
#include <string>

#include "model/distributed/ranks.h"
#include "model/train/options.h"

namespace crnn::model {

/// How a run is launched, as opposed to what it learns.
struct Launch {
  bool resume = false;
  std::shared_ptr<Ranks> ranks = std::make_shared<Ranks>();
  /// Gives the text of config.yaml. The caller owns the config's syntax. If unset, the file is
  /// empty.
  std::function<std::string(const TrainingOptions&)> write_config = {};
  /// Gives the text of an entry of EasyOCR's opt.txt, for the run called `name`. The options have
  /// their batch size, learning rate and weight decay set.
  std::function<std::string(const TrainingOptions&, const ModelSpec&, const std::string& name)>
      write_opt_entry = {};
};

}  // namespace crnn::model
