#include "data/sources/rejections.h"

#include <map>
#include <set>

#include <fmt/format.h>

namespace crnn::data {
namespace {

struct Advice {
  const char* name;
  const char* remedy;
};

Advice advice_for(Fault fault) {
  switch (fault) {
    case Fault::malformed_row:
      return {"malformed row", "give each an image and a label"};
    case Fault::duplicate_row:
      return {"duplicate row", "the first row is used; remove the others"};
    case Fault::missing_label:
      return {"no label", "add the label, or give its folder as data.unlabelled too"};
    case Fault::unreadable_label:
      return {"unreadable label", "mend the file as its line below says"};
    case Fault::empty_label:
      return {"empty label", "write the text, or remove the sample"};
    case Fault::missing_image:
      return {"missing image", "names are relative to the label file's folder"};
    case Fault::unreadable_image:
      return {"unreadable image", "save the image again, or remove the sample"};
    case Fault::outside_charset:
      return {"character outside the charset", "add it to text.charset, or set text.charset: auto"};
    case Fault::long_label:
      return {"label too long", "raise data.max_label_length (batch_max_length in EasyOCR's keys)"};
    case Fault::too_few_frames:
      return {"image too narrow for its label",
              "check the label, or raise model.height (or model.max_width, if set)"};
    case Fault::uncorrected_text:
      return {"uncorrected text", "correct it, or raise data.text_index to trust it"};
  }
  return {"", ""};
}

}  // namespace

std::string_view fault_name(Fault fault) {
  return advice_for(fault).name;
}

std::string summarize_rejections(const std::deque<Rejection>& rejected, std::size_t examples) {
  std::map<Fault, std::vector<const Rejection*>> by_fault;
  for (const Rejection& rejection : rejected) by_fault[rejection.fault].push_back(&rejection);
  std::string summary;
  for (const auto& [fault, group] : by_fault) {
    const Advice advice = advice_for(fault);
    summary += fmt::format("\n  {}: {} ({})", advice.name, group.size(), advice.remedy);
    // One example for each missing character is more useful than five for the same character.
    const bool one_each = fault == Fault::outside_charset && group.size() > examples;
    std::set<std::string> listed;
    for (const Rejection* rejection : group) {
      const std::string example = rejection->place.text() + ": " + rejection->reason;
      if (listed.size() == examples) break;
      if (listed.insert(one_each ? rejection->reason : example).second) {
        summary += "\n    " + example;
      }
    }
  }
  return summary;
}

void log_rejections(std::string_view what, const std::deque<Rejection>& rejected,
                    std::size_t usable, const Log& log) {
  if (rejected.empty()) return;
  log.warn("{}: {} of {} samples are left out:{}", what, rejected.size(), rejected.size() + usable,
           summarize_rejections(rejected));
  for (const Rejection& rejection : rejected) {
    log.debug("left out: {}: {}", rejection.place.text(), rejection.reason);
  }
}

}  // namespace crnn::data
