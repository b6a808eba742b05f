#include "data/page/formats/passed_over.h"

#include <fmt/ranges.h>

#include "data/text/strings.h"

namespace crnn::data {
namespace {

constexpr std::size_t kMostNamed = 10;

}  // namespace

void PassedOver::add(const std::string& file) {
  if (has_extension(file, {"crnn.corrections"})) return;  // Every command reads this.
  ++count_;
  const bool is_text =
      has_extension(file, {".txt", ".csv", ".tsv", ".json", ".jsonl", ".md", ".lines.png"});
  if (std::vector<std::string>& names = is_text ? texts_ : unexpected_; names.size() < kMostNamed)
    names.push_back(file);
}

void PassedOver::report(const std::string& folder, const std::string& wanted,
                        const Log& log) const {
  if (count_ == 0) return;
  std::vector<std::string> names = unexpected_;
  names.insert(names.end(), texts_.begin(), texts_.end());
  names.resize(std::min(names.size(), unexpected_.empty() ? 3 : kMostNamed));
  log.write(unexpected_.empty() ? Log::Level::info : Log::Level::warning,
            "{}: passed over {} file(s) that are not {}: {}{}", folder, count_, wanted,
            fmt::join(names, ", "), count_ > names.size() ? ", and others" : "");
}

}  // namespace crnn::data
