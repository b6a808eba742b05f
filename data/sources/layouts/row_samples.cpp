#include "data/sources/layouts/row_samples.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "data/sources/layouts/image_root.h"
#include "data/sources/layouts/part_finder.h"
#include "data/system/folders.h"
#include "data/system/input_error.h"
#include "data/text/text_file.h"
#include "data/text/text_reader.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

/// A sample's key is its image's name, and its number is its line in the label file.
struct RowStore final : Store {
  std::string label_file;
  fs::path root;

  Place place(const Sample& sample) const override { return {label_file, sample.number}; }
  std::string image_file(const Sample& sample) const override {
    return join_path(root, sample.key);
  }
};

/// Rows that name a line inside a page or a database. They keep their own place and label.
struct PartStore final : Store {
  std::string label_file;
  std::unordered_map<std::string, Sample> parts;  ///< By the row's key.

  Place place(const Sample& row) const override { return {label_file, row.number}; }
  std::string image_file(const Sample& row) const override { return part(row).image_file(); }
  std::string image(const Sample& row) const override { return part(row).image(); }
  const Region* region(const Sample& row) const override { return part(row).region(); }
  std::uint64_t page(const Sample& row) const override { return part(row).store->page(part(row)); }
  LineIdentity identify(const Sample& row) const override {
    return part(row).store->identify(part(row));
  }
  std::optional<std::string> fetch(const Sample& row) const override {
    return part(row).store->fetch(part(row));
  }
  Image decode(const Sample& row, std::string_view bytes, int channels) const override {
    return part(row).store->decode(part(row), bytes, channels);
  }

  const Sample& part(const Sample& row) const { return parts.at(row.key); }
};

void find_parts(const std::string& label_file, Listing& rows) {
  const auto store = std::make_shared<PartStore>();
  store->label_file = label_file;
  PartFinder finder;
  rows.reject_if([&](Sample& row) -> std::optional<Rejection> {
    if (row.key.find('#') == std::string::npos) return std::nullopt;
    try {
      if (std::optional<Sample> part = finder.find(row.image_file())) {
        store->parts.try_emplace(row.key, *std::move(part));
        row.store = store;
      }
      return std::nullopt;
    } catch (const InputError& error) {
      return {{row.place(), Fault::missing_image, error.what()}};
    }
  });
}

/// PaddleOCR gives one label a JSON list of images.
std::vector<std::string> images_in(std::string cell) {
  if (!cell.starts_with("[\"")) return {std::move(cell)};
  const auto list = nlohmann::json::parse(cell, nullptr, false);
  if (!list.is_array() || !std::ranges::all_of(list, &nlohmann::json::is_string)) return {cell};
  return list.get<std::vector<std::string>>();
}

/// Normalises a path, so that each image has one spelling. A path with `..` is not simplified,
/// since resolving it needs the folder that it starts from.
std::string tidied(std::string name) {
  std::ranges::replace(name, '\\', '/');
  return name.find("../") == std::string::npos ? join_path({}, name) : name;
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
              const Log& log, Listing& listing) {
  const auto store = std::make_shared<RowStore>();
  store->label_file = label_file.string();
  Listing rows;
  read([&](LabelRow row) {
    std::optional<Text> label = try_from_utf8(row.label);
    if (row.image.empty() || !label) {
      rows.rejected.push_back(
          {{store->label_file, row.line},
           Fault::malformed_row,
           row.fault.empty() ? "the row does not hold an image name and a label" : row.fault});
      return;
    }
    if (row.label.starts_with("[{") && row.label.find("\"points\"") != std::string::npos) {
      throw InputError(
          fmt::format("{}:{}: these are boxes for text detection", store->label_file, row.line),
          "give recognition labels, such as the rec_gt.txt that PPOCRLabel exports");
    }
    for (std::string& image : images_in(std::move(row.image))) {
      rows.samples.push_back({store, tidied(std::move(image)), *label, row.line});
    }
  });
  store->root = resolve_image_root(label_file, rows, log);
  reject_repeated_images(rows);
  find_parts(store->label_file, rows);
  listing.append(std::move(rows));
}

void add_row_files(const fs::path& folder, std::span<const std::string> names,
                   const ListingOptions& options, Listing& listing, const RowParser& parse) {
  for (const std::string& name : names) {
    const std::string file = join_path(folder, name);
    add_rows(
        file,
        [&](const RowSink& sink) {
          parse(TextReader(options.encoding, options.log).read(file), file, sink);
        },
        options.log, listing);
  }
}

}  // namespace crnn::data
