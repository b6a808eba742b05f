#pragma once

#include "data/sources/source.h"

namespace crnn::data {

/// Some lines of another source, with other labels or with their own.
class Selection final : public Source {
 public:
  Selection(std::shared_ptr<const Source> all, std::vector<std::uint64_t> indices,
            std::vector<Text> labels = {})
      : all_(std::move(all)), indices_(std::move(indices)), labels_(std::move(labels)) {}

  std::optional<std::uint64_t> size() const override { return indices_.size(); }
  int expected_width(std::uint64_t i) const override { return all_->expected_width(indices_[i]); }
  Line line(std::uint64_t i, const Preprocessing& preprocessing) const override {
    Line line = all_->line(indices_[i], preprocessing);
    if (!labels_.empty()) line.label = labels_[i];
    return line;
  }

 private:
  std::shared_ptr<const Source> all_;
  std::vector<std::uint64_t> indices_;
  std::vector<Text> labels_;
};

}  // namespace crnn::data
