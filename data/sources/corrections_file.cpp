#include "data/sources/corrections_file.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include <nlohmann/json.hpp>

#include "data/sources/segmentation_json.h"
#include "data/system/file.h"
#include "data/system/folders.h"
#include "data/system/hex.h"
#include "data/system/input_error.h"
#include "data/text/strings.h"
#include "data/text/text_file.h"

namespace crnn::data {

namespace fs = std::filesystem;
namespace {

using Json = nlohmann::ordered_json;
using Bytes = std::vector<std::uint8_t>;

constexpr const char* kSegment = "segment";

LineIdentity identity_in(const Json& record) {
  LineIdentity identity{from_hex(record.value("pixels", "")), from_hex(record.value("page", ""))};
  if (identity.page == 0) return identity;
  const auto box = record.at("box").get<std::array<double, 4>>();
  if (std::ranges::min(box) < 0 || std::ranges::max(box) > 1e8)
    throw InputError("its box is not on a page");
  const auto whole = [&](int i) { return static_cast<int>(box[i]); };
  identity.box = {whole(0), whole(1), whole(2), whole(3)};
  return identity;
}

std::string name_in(const Json& record) {
  const Json& image = record.at("image");
  const Bytes bytes = image.is_array() ? image.get<Bytes>() : Bytes();
  return image.is_array() ? std::string(bytes.begin(), bytes.end()) : image.get<std::string>();
}

Json name_from(const fs::path& file, const fs::path& image) {
  const std::string name = (real_folder(image.parent_path()) / image.filename())
                               .lexically_relative(real_folder(file.parent_path()));
  return is_utf8(name) ? Json(name) : Json(Bytes(name.begin(), name.end()));
}

void add_segmentation(const Json& record, std::map<std::uint64_t, Segmentation>& latest) {
  Segmentation now{name_in(record),
                   record.value("number", 1),
                   from_hex(record.at("page").get<std::string>()),
                   {record.at("size").at(0), record.at("size").at(1)},
                   from_hex(record.value("was", "")),
                   record.value("complete", false),
                   record.value("time", std::int64_t{0})};
  if (now.number < 1 || now.size.width < 1 || now.size.height < 1)
    throw InputError("it is of no page");
  std::unordered_map<std::string, const Segmentation::Line*> before;
  for (const Segmentation::Line& line : latest[now.page].lines) before[line.id] = &line;
  for (const Json& line : record.at("lines")) {
    if (line.is_string() && !before.contains(line))
      throw InputError("the page's record before it has no line " + line.dump());
    now.lines.push_back(line.is_string() ? *before.at(line) : line_from_json(line));
  }
  latest[now.page] = std::move(now);
}

void add_record(std::string_view line, CorrectionsFile& file) {
  // A valid record is never nested deeper, and deep nesting costs the parser fifty times the
  // input's size in memory.
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 4) throw InputError("it is nested too deeply");
    return true;
  };
  const Json record = Json::parse(line, shallow);
  if (record.at("action") == kSegment) return add_segmentation(record, file.segmentations);
  const auto action = enum_named<Correction::Action>(record.at("action").get<std::string>());
  if (!action) throw InputError("its action is not accept, reject, clear or segment");
  const bool has_text = *action == Correction::Action::accept;
  file.records.push_back(
      {{*action, has_text ? from_utf8(record.at("text").get<std::string>()) : Text(),
        from_utf8(record.value("was", "")), record.value("time", std::int64_t{0}),
        identity_in(record)},
       name_in(record)});
}

}  // namespace

bool Correction::holds_for(TextView label) const {
  label = trim(label);
  return label == was || (action == Action::accept && label == text);
}

std::string correction_record(const fs::path& file, const std::string& image,
                              const Correction& correction) {
  Json record = {{"image", name_from(file, image)}, {"action", name_of(correction.action)}};
  if (correction.action == Correction::Action::accept) record["text"] = to_utf8(correction.text);
  record["was"] = to_utf8(correction.was);
  const auto& [pixels, page, box] = correction.identity;
  if (pixels != 0) record["pixels"] = to_hex(pixels);
  if (page != 0) {
    record["page"] = to_hex(page);
    record["box"] = {box.x, box.y, box.width, box.height};
  }
  record["time"] = correction.time;
  return record.dump() + '\n';
}

std::string segmentation_record(const fs::path& file, const Segmentation& now,
                                std::span<const Segmentation::Line> before) {
  std::set<std::pair<std::string, int>> known;  // A line that changes its shape gets a new ID.
  for (const Segmentation::Line& line : before) known.emplace(line.id, line.block);
  Json lines = Json::array();
  for (const Segmentation::Line& line : now.lines)
    lines.push_back(known.contains({line.id, line.block}) ? Json(line.id) : json_of(line));
  const Json record = {{"image", name_from(file, now.scan)},
                       {"action", kSegment},
                       {"number", now.number},
                       {"page", to_hex(now.page)},
                       {"size", {now.size.width, now.size.height}},
                       {"was", to_hex(now.was)},
                       {"complete", now.is_complete},
                       {"lines", lines},
                       {"time", now.time}};
  return record.dump() + '\n';
}

std::string_view whole_records(std::string_view bytes) {
  constexpr std::string_view kStart = R"({"image":)";
  const std::size_t last = bytes.rfind('\n') + 1;
  const std::string_view tail = bytes.substr(last);
  // Anything else was typed by a person, and is for them to mend.
  const bool is_cut =
      (tail.starts_with(kStart) || kStart.starts_with(tail)) &&
      (!strip(tail).ends_with('}') ||
       (tail.find(R"("lines":[)") != std::string_view::npos && !Json::accept(tail)));
  return is_cut ? bytes.substr(0, last) : bytes;
}

CorrectionsFile read_corrections(const fs::path& file, const Log& log) {
  const std::string bytes = read_file(file);
  const std::string text = decode_text(whole_records(bytes), "auto", file.string());
  if (whole_records(bytes).size() < bytes.size()) {
    log.warn("{}: the last record is cut short, as by a kill, and is left out", file.string());
  }
  CorrectionsFile records;
  std::string_view rest = text;
  for (int number = 1; !rest.empty(); ++number) {
    try {
      if (const std::string_view line = strip(take_line(rest)); !line.empty())
        add_record(line, records);
    } catch (const std::exception& error) {
      throw InputError(
          fmt::format("{}:{}: this is not a correction: {}", file.string(), number, error.what()),
          "mend or remove that line");
    }
  }
  return records;
}

}  // namespace crnn::data
