#include "data/sources/corrections.h"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "data/image/codecs/decode.h"
#include "data/page/page.h"
#include "data/system/file.h"
#include "data/system/folders.h"
#include "data/system/input_error.h"
#include "data/system/random.h"
#include "data/text/strings.h"

namespace crnn::data {

namespace fs = std::filesystem;
namespace {

using Action = Correction::Action;
using Records = std::vector<const CorrectionRecord*>;
using State = Decision::State;

template <typename Key>
const Records& at(const std::unordered_map<Key, Records>& index, const Key& key) {
  static const Records kNone;
  const auto found = index.find(key);
  return found == index.end() ? kNone : found->second;
}

/// Two XML files may give one line different texts, and each may have been reviewed.
const CorrectionRecord* latest_for(const Records& records, TextView label) {
  const auto latest_first = records | std::views::reverse;
  const auto own = std::ranges::find(latest_first, trim(label), &Correction::was);
  return own != latest_first.end() ? *own : records.back();
}

Decision decision_of(const Correction* correction, State state) {
  return {correction, correction->action == Action::clear ? State::none : state};
}

/// The position of the line that a record with a box was made for.
std::optional<std::size_t> line_at(const CorrectionRecord& record,
                                   const Corrections::PageLines& page, std::string_view id) {
  std::optional<std::size_t> best;
  double most = 0;
  for (std::size_t i = 0; i < page.lines.size(); ++i) {
    const Corrections::Line& line = page.lines[i];
    const double overlap = overlap_of(record.identity.box, line.box);
    // A line that keeps its ID may have had its outline mended.
    const bool is_named = !page.were_found && line.id == id && overlap >= 0.3;
    const double score = overlap + (is_named ? 0.1 : 0);
    if (score <= most || !(is_named || mark_one_line(record.identity.box, line.box))) continue;
    most = score;
    best = i;
  }
  return best;
}

/// The same for a record that has only a name. Another file may give the line another ID, and then
/// its label tells which it is.
std::optional<std::size_t> line_named(const CorrectionRecord& record,
                                      const Corrections::PageLines& page, std::string_view id) {
  const auto& lines = page.lines;
  const auto had_label = [&](const Corrections::Line& line) {
    return trim(line.label) == record.was;
  };
  auto found = std::ranges::find(lines, id, &Corrections::Line::id);
  const bool fits = found != lines.end() && record.holds_for(found->label);
  if (!fits && !record.was.empty() && std::ranges::count_if(lines, had_label) == 1)
    found = std::ranges::find_if(lines, had_label);
  return found == lines.end() ? std::nullopt : std::optional<std::size_t>(found - lines.begin());
}

/// Nothing if the record's image is gone, or is no longer the one that was reviewed.
std::optional<InkProfile> profile_of(const CorrectionRecord& record) try {
  const Image line = decode_image(read_regular_file(record.image).value_or(""), 1, record.image);
  if (record.identity.pixels != 0 && record.identity.pixels != fingerprint_of(line))
    return std::nullopt;
  return InkProfile(line);
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

Corrections::Corrections(const CorrectionFiles& files, Log log, bool for_pages)
    : log_(std::move(log)), is_named_(files.are_named) {
  for (const fs::path& file : files.own) read(file, /*cut_lines_only=*/false, for_pages);
  for (const fs::path& file : files.of_cut_lines) {
    try {
      read(file, /*cut_lines_only=*/true, for_pages);
    } catch (const InputError& error) {
      // A folder that only lies beside the pages may be of other work, which must not stop this.
      if (file.parent_path().string().ends_with("-lines")) throw;
      log_.warn("{}; its corrections are not applied", split(error.what(), '\n').front());
    }
  }
  std::ranges::stable_sort(records_, {}, &Correction::time);

  for (const CorrectionRecord& record : records_) {
    by_image_[record.image].push_back(&record);
    const auto& [pixels, page, box] = record.identity;
    if (page != 0) by_page_[page].push_back(&record);

    // Both the scan's name and the ID may have a `#`.
    for (std::size_t mark = 0; (mark = record.image.find('#', mark + 1)) != std::string::npos;) {
      by_scan_[record.image.substr(0, mark)].push_back(&record);
    }
    const std::string name = fs::path(record.image).filename();
    const bool is_cut_line =
        for_pages && page == 0 && (is_named_ || record.image.find("-lines/") != std::string::npos);
    if (auto profile = is_cut_line ? profile_of(record) : std::nullopt)
      without_origin_.emplace(name.substr(0, name.rfind('_')),
                              std::pair(&record, *std::move(profile)));
    if (page == 0) continue;
    by_stem_[pixels != 0 || name.find('#') == std::string::npos
                 ? name.substr(0, name.rfind('_'))
                 : fs::path(name.substr(0, name.rfind('#'))).stem().string()]
        .push_back(&record);
  }
}

void Corrections::read(const fs::path& file, bool cut_lines_only, bool for_pages) {
  const fs::path folder = real_folder(file.parent_path());
  const bool may_lack_origin = is_named_ || folder.string().ends_with("-lines");
  const std::size_t before = records_.size();
  std::unordered_map<std::string, std::int64_t> times;
  auto [records, segmentations] = read_corrections(file, log_);
  for (auto& [page, segmentation] : segmentations) {
    segmentation.scan = real_name(folder / segmentation.scan);
    if (Segmentation& latest = segmentations_[page]; segmentation.time >= latest.time)
      latest = std::move(segmentation);
  }
  for (CorrectionRecord& record : records) {
    record.image = real_name(folder / record.image);
    if (std::error_code error; cut_lines_only && record.identity.pixels == 0 &&
                               !segmentations.contains(record.identity.page) &&
                               !fs::exists(record.image, error))
      continue;
    if (for_pages && !record.identity.is_known())
      record.identity = origin_in(read_head(record.image));
    if (cut_lines_only && record.identity.page == 0 && !may_lack_origin) continue;
    // Within a file, the order of a line's records decides which is latest, whatever the clock
    // said.
    record.time = times[record.image] = std::max(times[record.image], record.time);
    records_.push_back(std::move(record));
  }
  if (records_.size() > before || !segmentations.empty()) files_.push_back(fs::proximate(file));
}

std::string Corrections::real_name(const fs::path& image) const {
  const std::lock_guard lock(mutex_);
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

Decision Corrections::decide(const std::string& image, TextView label,
                             const std::function<LineIdentity()>& identify) const {
  if (empty()) return {};
  Records records = at(by_image_, real_name(image));
  if (records.empty()) return {};
  const CorrectionRecord* latest = records.back();
  const auto has_pixels = [](const CorrectionRecord* record) {
    return record->identity.pixels != 0;
  };
  if (std::ranges::any_of(records, has_pixels)) {
    try {
      const std::uint64_t pixels = identify().pixels;
      // An earlier record without pixels was superseded for the image of that time.
      const auto first = std::ranges::find_if(records, has_pixels);
      if ((*first)->identity.pixels != pixels) records.erase(records.begin(), first);
      std::erase_if(records, [&](const CorrectionRecord* record) {
        return has_pixels(record) && record->identity.pixels != pixels;
      });
    } catch (const InputError& error) {
      log_.debug("{}", error.what());  // Whoever loads the image reports it.
    }
  }
  if (records.empty()) return decision_of(latest, State::image_changed);
  latest = latest_for(records, label);
  return decision_of(latest, latest->holds_for(label) ? State::holds : State::label_edited);
}

std::vector<Decision> Corrections::decide(const PageLines& page, const Log& log) const {
  const std::string scan = real_name(page.scan);
  const auto id_in = [&](const CorrectionRecord* record) {
    return record->image.starts_with(scan + '#')
               ? std::string_view(record->image).substr(scan.size() + 1)
               : std::string_view();
  };
  std::vector<Records> own(page.lines.size());
  std::vector<Decision> decisions(page.lines.size());
  std::map<std::string, Action> unplaced;
  const auto place = [&](const CorrectionRecord* record, std::optional<std::size_t> line) {
    if (line) own[*line].push_back(record);
    unplaced[record->image] = line ? Action::clear : record->action;
  };
  for (const CorrectionRecord* record : at(by_scan_, scan)) {
    const std::optional<std::size_t> line =
        page.were_found ? std::nullopt : line_named(*record, page, id_in(record));
    if (record->identity.page == 0) {
      place(record, line);
    } else if (record->identity.page != page.fingerprint && line) {
      own[*line].clear();
      decisions[*line] = decision_of(record, State::image_changed);
    } else if (record->identity.page != page.fingerprint && !page.shares_its_file) {
      place(record, std::nullopt);
    }
  }
  for (const CorrectionRecord* record : at(by_page_, page.fingerprint))
    place(record, line_at(*record, page, id_in(record)));

  if (const auto [first, last] = without_origin_.equal_range(page.stem); first != last) {
    std::vector<InkProfile> profiles;
    profiles.reserve(page.lines.size());
    for (const Line& line : page.lines)
      profiles.emplace_back(line.crop != nullptr ? *line.crop : Image());
    std::map<const CorrectionRecord*, std::optional<std::size_t>> oldest_first;
    for (const auto& entry : std::ranges::subrange(first, last) | std::views::values) {
      const auto matches = [&](const InkProfile& other) { return other.matches(entry.second); };
      const auto found = std::ranges::find_if(profiles, matches);
      oldest_first[entry.first] = std::ranges::count_if(profiles, matches) == 1
                                      ? std::optional<std::size_t>(found - profiles.begin())
                                      : std::nullopt;
    }
    for (const auto& [record, line] : oldest_first) place(record, line);
  }

  for (std::size_t i = 0; i < own.size(); ++i) {
    const Line& line = page.lines[i];

    if (own[i].empty()) continue;
    std::ranges::sort(own[i]);
    // The label of a cut line was a copy, so only an XML file's own labels tell records apart.
    const bool is_cut = page.were_found || id_in(own[i].back()).empty();
    const CorrectionRecord* latest = is_cut ? own[i].back() : latest_for(own[i], line.label);
    // A typed label that no record accounts for was edited in the XML file itself.
    const bool is_edited =
        line.is_typed && std::ranges::count(own[i], trim(line.label), &Correction::text) == 0;
    const bool lacks_label = page.were_found || (is_cut && !is_edited &&
                                                 (latest->was.empty() || trim(line.label).empty()));
    decisions[i] = decision_of(
        latest, lacks_label || latest->holds_for(line.label) ? State::holds : State::label_edited);
  }

  std::erase_if(unplaced, [](const auto& entry) { return entry.second != Action::accept; });
  if (!unplaced.empty()) {
    log.warn("{}: {} correction(s) fit none of its lines, and are not applied; the first is of {}",
             page.scan, unplaced.size(), fs::proximate(unplaced.begin()->first).string());
  }
  return decisions;
}

std::uint64_t Corrections::fingerprint_for(const std::string& scan, std::uint64_t page) const {
  const std::string name = real_name(scan);
  const auto segmentation = segmentations_.find(page);
  std::uint64_t sum =
      segmentation == segmentations_.end()
          ? 0
          : Random{page, static_cast<std::uint64_t>(segmentation->second.time)}.next();
  const auto add = [&](const Records& records) {
    for (std::uint64_t number = 0; const CorrectionRecord* record : records) {
      const auto& [pixels, own_page, box] = record->identity;
      sum += fingerprint(fmt::format("{} {} {} {} {} {} {} {} {} {}\n{}\n{}", ++number,
                                     name_of(record->action), pixels, own_page, box.x, box.y,
                                     box.width, box.height, record->time,
                                     fs::path(record->image).filename().string(),
                                     to_utf8(record->text), to_utf8(record->was)));
    }
  };
  add(at(by_image_, name));
  add(at(by_scan_, name));
  add(at(by_page_, page));
  for (const auto& [record, profile] : without_origin_ | std::views::values) add({record});
  return sum;
}

std::size_t Corrections::count_of_other_pixels(const fs::path& source, const std::string& stem,
                                               std::uint64_t page) const {
  // Volumes often number their scans alike, so the lines of another volume say nothing.
  const std::string own = real_name(source);
  const auto is_of_another = [&](const std::string& image) {
    const std::size_t mark = image.rfind("-lines/");
    return mark != std::string::npos && !own.starts_with(image.substr(0, mark) + '/') &&
           !own.starts_with(image.substr(0, mark) + '.');
  };
  const Records& records = at(by_stem_, stem);
  const auto is_of_page = [&](const CorrectionRecord* record) {
    return record->identity.page == page;
  };
  if (std::ranges::any_of(records, is_of_page)) return 0;
  return std::ranges::count_if(records, [&](const CorrectionRecord* record) {
    return record->identity.pixels != 0 && record->action == Action::accept &&
           by_image_.at(record->image).back() == record && !is_of_another(record->image);
  });
}

}  // namespace crnn::data
