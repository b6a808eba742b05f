#include "app/train/plan/default_base.h"

#include "app/config/native.h"
#include "model/base/base_model.h"

namespace crnn::app {

Config with_base_settled(Config config, const std::optional<std::string>& saved) {
  std::string& from = config.init.from;
  if (from == "auto" && saved) {
    Config before;
    apply_yaml(before, *saved, "the saved config");
    from = before.init.from == "auto" ? "" : before.init.from;
  } else if (from == "auto") {
    from = config.model == ModelConfig() ? model::kBaseModelName : "";
  } else if (from == "none") {
    from.clear();
  }
  return config;
}

bool starts_from_built_in_base(const Config& config) {
  return config.init.from == model::kBaseModelName;
}

}  // namespace crnn::app
