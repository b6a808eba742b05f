#include "data/sources/corrections.h"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/text/strings.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace fs = std::filesystem;

namespace {

using Json = nlohmann::ordered_json;
using Bytes = std::vector<std::uint8_t>;

/// Resolves every symbolic link, so that a line has the same name by whichever path it is reached.
fs::path real_folder(const fs::path& folder) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder), error);
}

fs::path folder_of(const fs::path& data) {
  std::error_code error;
  return fs::is_directory(data, error) ? data : data.parent_path();
}

std::pair<std::string, Correction> parse_record(std::string_view line) {
  // A valid record is never nested deeper, and deep nesting costs the parser fifty times the
  // input's size in memory.
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 2) throw InputError("it is nested too deeply");
    return true;
  };
  const Json record = Json::parse(line, shallow);
  const auto action = enum_named<Correction::Action>(record.at("action").get<std::string>());
  if (!action) throw InputError("its action is not accept, reject or clear");
  const Json& image = record.at("image");
  const Bytes bytes = image.is_array() ? image.get<Bytes>() : Bytes();
  const bool has_text = *action == Correction::Action::accept;
  return {image.is_array() ? std::string(bytes.begin(), bytes.end()) : image.get<std::string>(),
          {*action, has_text ? from_utf8(record.at("text").get<std::string>()) : Text(),
           from_utf8(record.value("was", "")), record.value("time", std::int64_t{0})}};
}

}  // namespace

bool Correction::holds_for(TextView label) const {
  label = trim(label);
  return label == was || (action == Action::accept && label == text);
}

std::string correction_record(const fs::path& file, const std::string& image,
                              const Correction& correction) {
  const fs::path path = image;
  const std::string name = (real_folder(path.parent_path()) / path.filename())
                               .lexically_relative(real_folder(file.parent_path()));
  Json record = {{"image", is_utf8(name) ? Json(name) : Json(Bytes(name.begin(), name.end()))},
                 {"action", name_of(correction.action)}};
  if (correction.action == Correction::Action::accept) record["text"] = to_utf8(correction.text);
  record["was"] = to_utf8(correction.was);
  record["time"] = correction.time;
  return record.dump() + '\n';
}

std::string_view whole_records(std::string_view bytes) {
  const std::size_t last = bytes.rfind('\n') + 1;
  const std::string_view tail = bytes.substr(last);
  return tail.starts_with('{') && !Json::accept(tail) ? bytes.substr(0, last) : bytes;
}

fs::path usual_corrections_file(const fs::path& data) {
  return folder_of(data) / kCorrectionsName;
}

Corrections::Corrections(const std::string& setting, const fs::path& data,
                         std::span<const FolderIndex> folders, Log log)
    : log_(std::move(log)) {
  if (setting == "none") return;
  if (setting != "auto") {
    is_named_ = true;
    read(setting);
    return;
  }
  std::set<fs::path> places;
  for (fs::path folder = real_folder(folder_of(data)); places.insert(folder).second;) {
    folder = folder.parent_path();
  }
  for (const FolderIndex& folder : folders) {
    if (std::ranges::binary_search(folder.names, kCorrectionsName)) {
      places.insert(real_folder(folder.path));
    }
  }
  for (const fs::path& place : places) {
    std::error_code error;
    if (fs::is_regular_file(place / kCorrectionsName, error)) read(place / kCorrectionsName);
  }
}

Corrections corrections_of(const fs::path& data, const std::string& setting, const Log& log) {
  const bool searches = setting == "auto" && fs::is_directory(data);
  return {setting, data, searches ? index_folders(data) : std::vector<FolderIndex>(), log};
}

void Corrections::read(const fs::path& file) {
  const std::string bytes = read_file(file);
  const std::string text = decode_text(whole_records(bytes), "auto", file.string());
  if (whole_records(bytes).size() < bytes.size()) {
    log_.warn("{}: the last record is cut short, as by a kill, and is left out", file.string());
  }
  const fs::path folder = real_folder(file.parent_path());
  std::unordered_map<std::string, std::vector<Correction>> own;
  std::string_view rest = text;
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view line = strip(take_line(rest));
    try {
      if (line.empty()) continue;
      auto [image, correction] = parse_record(line);
      own[real_name(folder / image)].push_back(std::move(correction));
    } catch (const std::exception& error) {
      throw InputError(
          fmt::format("{}:{}: this is not a correction: {}", file.string(), number, error.what()),
          "mend or remove that line");
    }
  }
  // Within a file, the order of the records decides which is latest. Times only decide between
  // files.
  for (const auto& [image, corrections] : own) {
    std::vector<Correction>& all = by_image_[image];
    const bool is_later = all.empty() || corrections.back().time >= all.back().time;
    all.insert(is_later ? all.end() : all.begin(), corrections.begin(), corrections.end());
  }
  if (!own.empty()) files_.push_back(fs::proximate(file));
}

std::string Corrections::real_name(const fs::path& image) const {
  const auto [entry, is_new] = real_folders_.try_emplace(image.parent_path());
  if (is_new) entry->second = real_folder(image.parent_path());
  return entry->second / image.filename();
}

bool Corrections::concern(const fs::path& folder) const {
  const std::string prefix = real_folder(folder) / "";
  const auto is_inside = [&](const std::string& name) { return name.starts_with(prefix); };
  return std::ranges::any_of(by_image_ | std::views::keys, is_inside) ||
         std::ranges::any_of(files_, [&](const auto& file) { return is_inside(real_name(file)); });
}

const Correction* Corrections::find(const std::string& image, TextView label) const {
  const auto found = by_image_.empty() ? by_image_.end() : by_image_.find(real_name(image));
  if (found == by_image_.end()) return nullptr;
  const auto latest_first = found->second | std::views::reverse;
  const auto own = std::ranges::find(latest_first, trim(label), &Correction::was);
  return own != latest_first.end() ? &*own : &latest_first.front();
}

void Corrections::warn_of_lost_images(std::size_t applied) const {
  std::set<std::string> lost;
  for (const auto& [image, corrections] : by_image_) {
    std::error_code error;
    if (corrections.back().action != Correction::Action::clear && !fs::exists(image, error) &&
        !fs::exists(image.substr(0, image.rfind('#')), error)) {
      lost.insert(image);
    }
  }
  if (!lost.empty()) {
    log_.warn(
        "{}: {} correction(s) are of images that are gone, such as {}\n  the file names them from "
        "its own folder, so move them together",
        fmt::join(files_, ", "), lost.size(), *lost.begin());
  } else if (is_named_ && applied == 0) {
    log_.info("{}: no correction is of these lines", fmt::join(files_, ", "));
  }
}

std::size_t Corrections::apply(Listing& listing) const {
  if (by_image_.empty()) return 0;
  std::deque<Sample>& samples = listing.samples;
  std::vector<const Correction*> found(samples.size());
  for (std::size_t i = 0, first = 0; i < samples.size(); ++i) {
    if (!have_one_label_entry(samples[i], samples[first])) first = i;
    const Correction* own = find(samples[i].image(), samples[i].label);
    if (own != nullptr && (found[first] == nullptr || own->time > found[first]->time)) {
      std::fill_n(&found[first], i - first, own);
      found[first] = own;
    }
    found[i] = found[first];
  }

  std::size_t changed = 0;
  std::size_t confirmed = 0;
  std::size_t rejected = 0;
  std::vector<std::string> outdated;
  listing.keep_if([&](std::size_t position) {
    Sample& sample = samples[position];
    const Correction* correction = found[position];
    if (correction == nullptr || correction->action == Correction::Action::clear) return true;
    if (!correction->holds_for(sample.label)) {
      outdated.push_back(sample.place().text());
    } else if (correction->action == Correction::Action::reject) {
      ++rejected;
      return false;
    } else {
      ++(trim(sample.label) == correction->text ? confirmed : changed);
      sample.label = correction->text;
    }
    return true;
  });
  const std::size_t applied = changed + confirmed + rejected;
  if (applied > 0) {
    log_.info("{}: applied {} correction(s): {} new or changed, {} confirmed, {} rejected",
              fmt::join(files_, ", "), applied, changed, confirmed, rejected);
  }
  if (!outdated.empty()) {
    log_.warn(
        "{} label(s) were edited after their review, so their corrections are not applied; the "
        "first is {}\n  crnn review shows them again",
        outdated.size(), outdated.front());
  }
  warn_of_lost_images(applied);
  return applied;
}

}  // namespace crnn::data
