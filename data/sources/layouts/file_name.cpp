// The label is the image's name: TEXT_7.jpg or 7_TEXT.jpg from TRDG, 7_TEXT_42.jpg from MJSynth, or
// plain TEXT.jpg.

#include "data/image/codecs/header.h"
#include "data/sources/layouts/layout.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

/// Where a name has a number that is not part of the label.
enum class Id { wherever, last, first };

/// A sample's key is its image's name.
struct NameStore final : Store {
  fs::path folder;

  Place place(const Sample& sample) const override { return {image(sample)}; }
  std::string image_file(const Sample& sample) const override {
    return join_path(folder, sample.key);
  }
};

/// Extracts the label from a file name's stem. Returns nothing if the name is ambiguous, or lacks
/// the number that `id` requires.
std::optional<std::string_view> label_in(std::string_view stem, Id id) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t start = stem.find_first_not_of(kDigits);
  const std::size_t end = stem.find_last_not_of(kDigits);
  const bool has_other = start != std::string_view::npos;
  const bool first = has_other && id != Id::last && start > 0 && stem[start] == '_';
  const bool last = has_other && id != Id::first && end + 1 < stem.size() && stem[end] == '_';
  if (id == Id::wherever ? first && last && start == end : !first && !last) return std::nullopt;
  if (last) stem = stem.substr(0, end);
  return first ? stem.substr(start + 1) : stem;
}

bool recognizes(const fs::path& /*folder*/, const std::string& name) {
  return is_image_name(name);
}

template <Id id>
void list(const FolderIndex& folder, std::span<const std::string> names,
          const ListingOptions& /*options*/, Listing& listing) {
  const auto store = std::make_shared<NameStore>();
  store->folder = folder.path;
  for (const std::string& name : names) {
    const auto written = label_in(std::string_view(name).substr(0, name.rfind('.')), id);
    if (auto label = written ? try_from_utf8(*written) : std::nullopt) {
      listing.samples.push_back(
          {store, name, *std::move(label), static_cast<int>(&name - names.data())});
      continue;
    }
    listing.rejected.push_back({{join_path(folder.path, name)},
                                Fault::unreadable_label,
                                written ? "the name is not UTF-8"
                                : id == Id::wherever
                                    ? "either number could be the label; set data.layout to "
                                      "filename-text-id or filename-id-text"
                                    : "the name lacks the number that data.layout says it has"});
  }
}

}  // namespace

const Layout kFileName{"filename", Layout::Evidence::on_request, recognizes, list<Id::wherever>};
const Layout kFileNameTextId{"filename-text-id", Layout::Evidence::on_request, recognizes,
                             list<Id::last>};
const Layout kFileNameIdText{"filename-id-text", Layout::Evidence::on_request, recognizes,
                             list<Id::first>};

}  // namespace crnn::data
