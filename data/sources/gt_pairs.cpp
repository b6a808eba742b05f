#include "data/sources/gt_pairs.h"

#include <map>

#include "data/image/decode.h"
#include "data/io/input_error.h"
#include "data/text/text_file.h"

namespace crnn {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kSuffix = ".gt.txt";

struct LabelFile {
  std::string path;
  bool paired = false;
};

using LabelFiles = std::map<std::string, LabelFile>;  // By name without the suffix.

LabelFile* label_file_for(const fs::path& image, LabelFiles& labels) {
  const fs::path stem = image.stem();
  std::vector<fs::path> names = {image.filename(), stem};
  // Only a tag such as ".bin" or ".nrm" may be skipped: "page.2.png" is not a copy of "page.png".
  const std::string tag = ascii_lower(stem.extension().string());
  if (tag.size() > 2 && tag.find_first_not_of(".abcdefghijklmnopqrstuvwxyz") == std::string::npos) {
    names.push_back(stem.stem());
  }
  for (const fs::path& name : names) {
    if (const auto found = labels.find(name.string()); found != labels.end()) return &found->second;
  }
  return nullptr;
}

}  // namespace

void list_gt_pairs(const Folder& folder, const ListingOptions& options, Listing& listing) {
  LabelFiles labels;
  for (const fs::path& file : folder.files) {
    const std::string name = file.filename().string();
    if (ascii_lower(name).ends_with(kSuffix)) {
      labels[name.substr(0, name.size() - kSuffix.size())] = {file.string()};
    }
  }
  if (labels.empty()) return;

  for (const fs::path& file : folder.files) {
    if (!is_image_name(file)) continue;
    const std::string image = file.lexically_normal().string();
    LabelFile* label = label_file_for(file, labels);
    if (label == nullptr) {
      listing.rejected.push_back({{image}, Fault::missing_label, "the image has no .gt.txt file"});
      continue;
    }
    label->paired = true;
    try {
      listing.samples.push_back(
          {image, from_utf8(read_text_file(label->path, options.encoding)), {label->path}});
    } catch (const InputError& error) {
      listing.rejected.push_back({{image}, Fault::unreadable_label, error.what()});
    }
  }
  for (const auto& [name, label] : labels) {
    if (label.paired) continue;
    listing.rejected.push_back({{label.path}, Fault::missing_image, "no image has this name"});
  }
}

}  // namespace crnn
