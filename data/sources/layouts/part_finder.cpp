#include "data/sources/layouts/part_finder.h"

#include <limits>

#include <fmt/format.h>

#include "data/image/codecs/header.h"
#include "data/sources/layouts/layout.h"
#include "data/system/input_error.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries(fs::directory_iterator(folder, error), {});
  std::ranges::sort(entries);
  return entries;
}

/// The lines of the XML files in `folder` and in the folders directly inside it.
Listing list_pages_around(const fs::path& folder) {
  std::vector<fs::path> places = entries_of(folder);
  std::erase_if(places, [](const fs::path& path) {
    std::error_code error;
    return !fs::is_directory(path, error);
  });
  places.insert(places.begin(), folder);
  Listing listing;
  for (const Layout* layout : {&kPage, &kAlto}) {
    for (const fs::path& place : places) {
      std::vector<std::string> names;
      for (const fs::path& file : entries_of(place)) {
        if (layout->recognizes(place, file.filename())) names.push_back(file.filename());
      }
      layout->list({place, {}}, names, {.text_index = std::numeric_limits<int>::max()}, listing);
    }
  }
  return listing;
}

}  // namespace

std::optional<Sample> PartFinder::find(const std::string& name) {
  const std::size_t mark = name.rfind('#');
  std::error_code error;
  if (mark == std::string::npos || fs::exists(name, error)) return std::nullopt;
  const fs::path file = name.substr(0, mark);
  if (!fs::is_regular_file(file, error)) return std::nullopt;

  const fs::path folder = fs::canonical(fs::absolute(file).parent_path());
  const bool is_page = is_image_name(file);
  if (!is_page && !kLmdb.recognizes(folder, file.filename())) return std::nullopt;
  const std::string wanted = fs::canonical(file).string() + name.substr(mark);
  const std::lock_guard lock(mutex_);
  for (const fs::path& place : is_page ? std::vector{folder, folder.parent_path()}
                                       : std::vector{folder / file.filename()}) {
    const Index& index = index_of(place);
    if (const auto found = index.find(wanted); found != index.end()) return found->second;
  }
  throw InputError(fmt::format(
      "{}: {}", name,
      is_page ? "no ALTO or PAGE file in or next to the image's folder has a line of that ID on it"
              : "the database has no such image"));
}

const PartFinder::Index& PartFinder::index_of(const fs::path& place) {
  if (const auto found = indexes_.find(place); found != indexes_.end()) return found->second;
  Listing listing;
  if (fs::is_directory(place)) {
    listing = list_pages_around(place);
  } else {
    kLmdb.list({place.parent_path(), {}}, std::vector{place.filename().string()}, {}, listing);
  }
  Index& index = indexes_[place];
  for (Sample& sample : listing.samples) {
    const std::string file = sample.image_file();
    std::error_code error;
    std::string name = fs::canonical(file, error).string() + sample.image().substr(file.size());
    index.try_emplace(std::move(name), std::move(sample));
  }
  return index;
}

}  // namespace crnn::data
