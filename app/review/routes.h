#pragma once

#include "app/review/export.h"
#include "app/review/http_server.h"
#include "app/review/palette.h"

namespace crnn::app {

/// Answers the web page's HTTP requests. docs/reference/review.md lists them.
struct Routes {
  Review& review;
  Book& book;
  Palette& palette;
  Retraining& retraining;
  Export& exporter;
  std::string data;         ///< As the user named it.
  std::string corrections;  ///< The path of the corrections file.

  HttpResponse operator()(const HttpRequest& request) const;
};

}  // namespace crnn::app
