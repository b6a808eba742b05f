#pragma once

#include "app/review/answers.h"
#include "app/review/book.h"

namespace crnn::app {

/// Answers the requests about pages. Nothing if this is none of them.
std::optional<HttpResponse> answer_of_pages(const HttpRequest& request, Book& book, Review& review);

/// A line as lists show it. It may not have been read yet.
Json row_json(std::size_t number, const Review::Line& line);

}  // namespace crnn::app
