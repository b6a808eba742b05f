// An image and a NAME.gt.txt for each line, as Tesseract, kraken and Calamari use. NAME.txt is
// read only on request, since such files more often hold predictions or boxes.

#include <algorithm>
#include <map>

#include "data/image/codecs/header.h"
#include "data/sources/layouts/layout.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/text/text_file.h"
#include "data/text/text_reader.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

/// A sample's key is its image's name, and its number counts the label files.
struct PairStore final : Store {
  fs::path folder;
  std::vector<std::string> label_files;

  Place place(const Sample& sample) const override {
    return {join_path(folder, label_files[sample.number])};
  }
  std::string image_file(const Sample& sample) const override {
    return join_path(folder, sample.key);
  }
};

using LabelFiles = std::map<std::string, int>;  // From the name without its suffix.

/// `x.bin.png` pairs with the first of `x.bin.png.gt.txt`, `x.bin.gt.txt` and `x.gt.txt`.
std::optional<int> label_file_for(const fs::path& image, const LabelFiles& labels) {
  const fs::path stem = image.stem();
  std::vector<fs::path> names = {image, stem};
  // Only a tag such as ".bin" or ".nrm" may be skipped: "page.2.png" is not a copy of "page.png".
  const std::string tag = ascii_lower(stem.extension().string());
  if (tag.size() > 2 && tag.find_first_not_of(".abcdefghijklmnopqrstuvwxyz") == std::string::npos) {
    names.push_back(stem.stem());
  }
  for (const fs::path& name : names) {
    if (const auto found = labels.find(name.string()); found != labels.end()) return found->second;
  }
  return std::nullopt;
}

void list_pairs(const FolderIndex& folder, std::span<const std::string> names,
                std::string_view suffix, const ListingOptions& options, Listing& listing) {
  const auto store = std::make_shared<PairStore>();
  store->folder = folder.path;
  store->label_files.assign(names.begin(), names.end());
  LabelFiles labels;
  for (int i = 0; i < std::ssize(names); ++i) {
    labels[names[i].substr(0, names[i].size() - suffix.size())] = i;
  }
  TextReader reader(options.encoding, options.log);
  std::vector<bool> paired(names.size());
  for (const std::string& name : folder.names) {
    if (!is_image_name(name)) continue;
    const std::optional<int> number = label_file_for(name, labels);
    if (!number) {
      listing.rejected.push_back({{join_path(folder.path, name)},
                                  Fault::missing_label,
                                  "the image has no " + std::string(suffix) + " file"});
      continue;
    }
    paired[*number] = true;
    const std::string file = join_path(folder.path, names[*number]);
    try {
      const std::optional<std::string> bytes = read_regular_file(file);
      if (!bytes) throw InputError("this is not a regular file");
      listing.samples.push_back({store, name, from_utf8(reader.decode(*bytes, file)), *number});
    } catch (const InputError& error) {
      listing.rejected.push_back(rejection_of(file, Fault::unreadable_label, error));
    }
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (paired[i]) continue;
    listing.rejected.push_back(
        {{join_path(folder.path, names[i])}, Fault::missing_image, "no image has this name"});
  }
}

constexpr std::string_view kGroundTruth = ".gt.txt";
constexpr std::string_view kPlain = ".txt";

template <const std::string_view& suffix>
bool recognizes(const fs::path& /*folder*/, const std::string& name) {
  return has_extension(name, {suffix});
}

template <const std::string_view& suffix>
void list(const FolderIndex& folder, std::span<const std::string> names,
          const ListingOptions& options, Listing& listing) {
  list_pairs(folder, names, suffix, options, listing);
}

}  // namespace

const Layout kPairs{"pairs", Layout::Evidence::proof, recognizes<kGroundTruth>, list<kGroundTruth>};
const Layout kTextPairs{"txt-pairs", Layout::Evidence::on_request, recognizes<kPlain>,
                        list<kPlain>};

}  // namespace crnn::data
