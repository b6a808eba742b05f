#pragma once

#include "app/review/http_server.h"
#include "app/review/retraining.h"

namespace crnn::app {

/// What the page asks for, and the answers. docs/review.md lists them.
struct Routes {
  Review& review;
  Retraining& retraining;
  std::string data;         ///< As the user named it.
  std::string corrections;  ///< The file.

  HttpResponse operator()(const HttpRequest& request) const;
};

}  // namespace crnn::app
