#include "data/sources/row_samples.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "data/base/folders.h"
#include "data/base/input_error.h"
#include "data/sources/text_reader.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

/// A sample's key is its image's name, and its number is its line.
struct RowStore final : Store {
  std::string label_file;
  fs::path root;

  Place place(const Sample& sample) const override { return {label_file, sample.number}; }
  std::string image_file(const Sample& sample) const override {
    return join_path(root, sample.key);
  }
};

/// Names from all over the file, since a whole stretch of images may be missing.
std::vector<std::string> some_names(const std::deque<Sample>& samples) {
  constexpr std::size_t kProbes = 32;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < samples.size(); i += 1 + samples.size() / kProbes) {
    names.push_back(samples[i].key);
  }
  return names;
}

bool holds_any(const fs::path& folder, const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    std::error_code error;
    return fs::is_regular_file(join_path(folder, name), error);
  });
}

std::optional<fs::path> find_root(const fs::path& label_file,
                                  const std::vector<std::string>& names) {
  fs::path beside = label_file.parent_path();
  if (holds_any(beside, names)) return beside;
  std::vector<fs::path> below;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(beside.empty() ? "." : beside, error)) {
    if (entry.is_directory(error) && holds_any(entry.path(), names)) below.push_back(entry.path());
  }
  if (below.size() > 1) {
    // rec_gt_train.txt goes with train/.
    std::ranges::sort(below);
    const auto is_named = [&](const fs::path& folder) {
      return label_file.stem().string().find(folder.filename().string()) != std::string::npos;
    };
    if (std::ranges::count_if(below, is_named) == 1) return *std::ranges::find_if(below, is_named);
    throw InputError(fmt::format("{}: both {} and {} hold images with its names",
                                 label_file.string(), below[0].string(), below[1].string()),
                     "move the file into the right one, or write the folder before each name");
  }
  if (!below.empty()) return below.front();
  for (const fs::path& folder : {(beside / "..").lexically_normal(), fs::path(".")}) {
    if (holds_any(folder, names)) return folder;
  }
  return std::nullopt;
}

bool is_absolute(const std::string& name) {
  return name.starts_with('/') || name.find(":/") == 1;
}

fs::path settle_root(const fs::path& label_file, std::deque<Sample>& samples) {
  std::vector<std::string> names = some_names(samples);
  std::optional<fs::path> root = find_root(label_file, names);
  if (!root && std::ranges::all_of(names, is_absolute)) {
    const auto cut_folders = [](std::string& name) { name.erase(0, name.rfind('/') + 1); };
    std::ranges::for_each(names, cut_folders);
    root = find_root(label_file, names);
    if (root) {
      spdlog::warn("{}: its paths are another computer's, so only their file names are used",
                   label_file.string());
      for (Sample& sample : samples) cut_folders(sample.key);
    }
  }
  if (root && *root != label_file.parent_path()) {
    spdlog::info("{}: its images are in {}", label_file.string(), root->string());
  }
  return root.value_or(label_file.parent_path());
}

void reject_repeated_images(Listing& rows) {
  std::vector<std::uint32_t> order(rows.samples.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::uint32_t i) -> const auto& { return rows.samples[i].key; });
  std::vector<int> first_line(order.size());
  for (std::size_t i = 1, first = 0; i < order.size(); ++i) {
    const Sample& earliest = rows.samples[order[first]];
    if (rows.samples[order[i]].key == earliest.key) {
      first_line[order[i]] = earliest.number;
    } else {
      first = i;
    }
  }
  auto line = first_line.begin();
  rows.reject_if([&](const Sample& sample) -> std::optional<Rejection> {
    const int earlier = *line++;
    if (earlier == 0) return std::nullopt;
    return {{sample.place(), Fault::duplicate_row,
             fmt::format("{} is already listed on line {}", sample.key, earlier)}};
  });
}

}  // namespace

void add_rows(const fs::path& label_file, const std::function<void(const RowSink&)>& read,
              Listing& listing) {
  const auto store = std::make_shared<RowStore>();
  store->label_file = label_file.string();
  Listing rows;
  read([&](LabelRow row) {
    std::optional<Text> label = try_from_utf8(row.label);
    if (row.image.empty() || !label) {
      rows.rejected.push_back({{store->label_file, row.line},
                               Fault::malformed_row,
                               "the row does not hold an image name and a label"});
      return;
    }
    if (row.label.starts_with("[{") && row.label.find("\"points\"") != std::string::npos) {
      throw InputError(
          fmt::format("{}:{}: these are boxes for text detection", store->label_file, row.line),
          "give recognition labels, such as the rec_gt.txt that PPOCRLabel exports");
    }
    std::ranges::replace(row.image, '\\', '/');
    rows.samples.push_back({store, join_path({}, row.image), *std::move(label), row.line});
  });
  store->root = settle_root(label_file, rows.samples);
  reject_repeated_images(rows);
  listing.append(std::move(rows));
}

void add_row_files(const fs::path& folder, std::span<const std::string> names,
                   const std::string& encoding, Listing& listing, const RowParser& parse) {
  for (const std::string& name : names) {
    const std::string file = join_path(folder, name);
    add_rows(
        file, [&](const RowSink& sink) { parse(TextReader(encoding).read(file), file, sink); },
        listing);
  }
}

}  // namespace crnn::data
