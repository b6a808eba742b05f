#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "data/page/cut_line.h"
#include "data/page/document.h"
#include "data/page/page.h"
#include "data/sources/corrections.h"
#include "data/sources/segmented_lines.h"

namespace crnn::data {

/// Gives the lines of whole pages their labels, by the rules that training has for its samples.
/// All functions are thread-safe.
class PageLabels {
 public:
  /// `documents` are what `inputs` hold. Throws InputError.
  PageLabels(std::span<const std::string> inputs, std::span<const Document> documents,
             const ListingOptions& options);

  bool has_corrections() const { return !corrections_.empty(); }

  /// Gives a page the lines that a review left it with, if any, and returns whether it did.
  bool resegment(Page& page) const { return apply_segmentation(page, corrections_); }

  /// Sets each line's `label` and `review`. `crops` are those of its lines, or empty.
  void apply(const Document& document, Page& page, std::span<const CutLine> crops) const;

  /// Changes whenever `apply` may give this page other corrections. It is 0 if there are none.
  std::uint64_t fingerprint_for(const Page& page) const;

 private:
  int highest_index(const Document& document) const;

  Corrections corrections_;
  std::optional<int> text_index_;
  std::set<std::filesystem::path> folders_with_ground_truth_;
  Log log_;
};

/// The text that a person has given the image of one line: its correction, or its NAME.gt.txt if
/// that was edited after the review. Nothing if it has not been reviewed.
std::optional<Text> corrected_text(const std::string& image, const Corrections& corrections,
                                   const std::function<LineIdentity()>& identify, const Log& log);

}  // namespace crnn::data
