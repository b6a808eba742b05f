#include "data/dataset/checks.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "data/text/bidi.h"
#include "data/text/character_names.h"

namespace crnn::data {

int frames_needed(TextView label) {
  int frames = static_cast<int>(label.size());
  for (std::size_t i = 1; i < label.size(); ++i) frames += label[i] == label[i - 1] ? 1 : 0;
  return frames;
}

void canonicalize_labels(Listing& listing, const TextSettings& settings) {
  reject_long_labels(listing, kMaxLabelLength);
  listing.reject_if([&](Sample& sample) -> std::optional<Rejection> {
    const Text label = canonical_label(sample.label, settings);
    if (const TextView typed = trim(sample.label); typed != label) {
      sample.typed = std::make_shared<Text>(typed);
    }
    sample.label = label;
    if (sample.label.empty()) return {{sample.place(), Fault::empty_label, "the label is empty"}};
    if (sample.label.find(U'\n') == Text::npos) return std::nullopt;
    return {{sample.place(), Fault::unreadable_label, "the label has more than one line"}};
  });
}

void reject_long_labels(Listing& listing, std::size_t max_length) {
  listing.reject_if([&](const Sample& sample) -> std::optional<Rejection> {
    if (sample.label.size() <= max_length) return std::nullopt;
    return {{sample.place(), Fault::long_label,
             fmt::format("the label has {} characters, over the limit of {}", sample.label.size(),
                         max_length)}};
  });
}

void reject_outside_charset(Listing& listing, const Charset& charset, Direction direction) {
  const auto unknown_in = [&](const Sample& sample) {
    Text unknown;
    for (const char32_t c : sample.label + to_display_order(sample.label, direction)) {
      if (!charset.contains(c)) unknown += c;
    }
    return merge_characters({}, unknown);
  };
  std::map<char32_t, int> labels_with;
  for (const Sample& sample : listing.samples) {
    for (const char32_t c : unknown_in(sample)) ++labels_with[c];
  }
  listing.reject_if([&](const Sample& sample) -> std::optional<Rejection> {
    std::string reason;
    for (const char32_t c : unknown_in(sample)) {
      reason += fmt::format("{}{} is not in the charset", reason.empty() ? "" : "; ", describe(c));
      if (sample.label.find(c) == Text::npos)
        reason += ", and is how the label's mirrored bracket looks";
      const int others = labels_with[c] - 1;
      if (others > 0) {
        reason +=
            fmt::format(" ({} more {} it)", others, others == 1 ? "label has" : "labels have");
      }
    }
    if (reason.empty()) return std::nullopt;
    return {{sample.place(), Fault::outside_charset, reason}};
  });
}

void reject_narrow_images(Listing& listing, const WidthForFrames& width_for_frames) {
  listing.reject_if([&](const Sample& sample) -> std::optional<Rejection> {
    const int frames = frames_needed(sample.label);
    if (width_for_frames(frames) <= sample.width) return std::nullopt;
    return {{sample.place(), Fault::too_few_frames,
             fmt::format("the label needs {} frames, or {} pixels, but {} is {} wide once scaled{}",
                         frames, width_for_frames(frames), sample.image(), sample.width,
                         sample.size.height > sample.size.width
                             ? "; it is taller than wide, so its text may be turned"
                             : "")}};
  });
}

}  // namespace crnn::data
