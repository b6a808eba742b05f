#include "data/sources/layouts/line_inputs.h"

#include <algorithm>

#include "data/image/codecs/decode.h"
#include "data/page/formats/open_document.h"
#include "data/sources/page_labels.h"
#include "data/system/file.h"

namespace crnn::data {

namespace fs = std::filesystem;

LineInputs::LineInputs(std::string corrections, Log log)
    : setting_(std::move(corrections)), log_(std::move(log)) {
  if (setting_ != "auto") corrections_in({});
}

const Corrections& LineInputs::corrections_in(const fs::path& folder) {
  const std::lock_guard lock(mutex_);
  if (const auto found = by_folder_.find(folder); found != by_folder_.end()) return *found->second;
  const CorrectionFiles files = find_corrections(setting_, folder.empty() ? "." : folder, {});
  const auto [entry, is_new] = by_files_.try_emplace(files.own, files, log_);
  const Corrections& corrections = entry->second;
  if (is_new && std::ranges::any_of(corrections.segmentations(), [](const auto& page) {
        return std::ranges::any_of(page.second.lines, &Segmentation::Line::is_drawn);
      })) {
    log_.warn(
        "some lines were redrawn in a review, and their images here are the earlier ones\n"
        "  read the scans with --pages, or cut them again with crnn lines");
  }
  by_folder_[folder] = &corrections;
  return corrections;
}

LineInput LineInputs::open(const std::string& path) {
  LineInput input{parts_.find(path), {}, {}};
  input.bytes = input.part ? input.part->store->fetch(*input.part).value_or("") : read_file(path);
  if (!input.part) require_single_image(input.bytes, path);
  const Corrections& corrections =
      corrections_in(fs::path(input.part ? input.part->image_file() : path).parent_path());
  if (corrections.empty()) return input;
  if (input.part) {
    const Decision decision = corrections.decide(std::deque{*input.part}).front();
    if (decision.accepts()) input.typed = decision.correction->text;
    if (decision.state == Decision::State::label_edited) input.typed = trim(input.part->label);
  } else {
    const auto identify = [&] {
      return LineIdentity{fingerprint_of(decode_image(input.bytes, 1, path))};
    };
    input.typed = corrected_text(path, corrections, identify, log_).value_or(U"");
  }
  return input;
}

}  // namespace crnn::data
