#include "app/report/check_report.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "app/output/text_output.h"
#include "data/sources/rejections.h"
#include "data/system/folders.h"
#include "data/text/json_text.h"
#include "data/text/text_file.h"

namespace crnn::app {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kExamples = 10;

struct Heading {
  const char* key;
  const char* title;
  const char* remedy;
};

// In the order of DataWarning::Kind.
constexpr std::array<Heading, 15> kHeadings = {{
    {"overlap", "Validation images that are also trained on",
     "they flatter the score; remove them from one side"},
    {"conflicting_labels", "Copies of an image with another label", "correct the wrong one"},
    {"duplicate_image", "Duplicate images", "each copy is used"},
    {"blank_image", "Blank images", "white text on transparency needs a dark background"},
    {"squeezed_image", "Images squeezed to under half their width", "raise model.max_width (imgW)"},
    {"sliver_outline", "Outlines far thinner than the others on their page",
     "they may cut through the text; see them with --report"},
    {"baseline_outside", "Outlines that miss their own baselines",
     "they may show another line; see them with --report"},
    {"upright_image", "Images of several characters that are taller than wide",
     "if their text runs up or down, turn them"},
    {"only_in_validation", "Characters only in validation",
     "they count as errors; add training lines that have them"},
    {"never_trained", "Characters of the charset that no label has",
     "this run will not teach them"},
    {"rare", "Rare characters", "look for typing errors, or add rendered lines"},
    {"invisible", "Invisible or replacement characters",
     "they stay as typed; remove those not meant"},
    {"stray_letter", "Look-alike letters in words of another script",
     "they stay as typed; correct them"},
    {"normalized", "Labels that take another form in the model",
     "text.normalize and text.lowercase set it"},
    {"ambiguous_order", "Labels whose look does not settle their order",
     "even a perfect reading will differ"},
}};

const Heading& heading_of(DataWarning::Kind kind) {
  return kHeadings.at(static_cast<std::size_t>(kind));
}

/// A visible form of a character. A combining mark is shown on a dotted circle, and an invisible
/// character as its code point.
std::string glyph_of(char32_t c) {
  if (data::is_invisible(c)) return fmt::format("U+{:04X}", static_cast<std::uint32_t>(c));
  return data::to_utf8(data::is_mark(c) ? Text{U'\u25CC', c} : Text{c});
}

std::string wrapped(const std::vector<std::string>& cells) {
  constexpr std::size_t kColumns = 96;
  std::string text;
  std::size_t used = kColumns;
  for (const std::string& cell : cells) {
    const std::size_t length = data::from_utf8(cell).size() + 2;
    if (used + length > kColumns) {
      text += '\n';
      used = 0;
    }
    text += "  " + cell;
    used += length;
  }
  return text + '\n';
}

std::string summary_of(const char* key, const data::DataEntries& entries) {
  if (entries.empty()) return "";
  const std::deque<data::Rejection> rejected = data::rejections_of(entries);
  std::vector<std::string> parts;
  for (const data::DataEntry& entry : entries) {
    if (entry.corpus)
      parts.push_back(fmt::format("lines rendered from {} words", entry.corpus->words().size()));
  }
  if (parts.size() < entries.size()) {
    parts.push_back(fmt::format("{} usable samples, {} rejected{}", data::count_samples(entries),
                                rejected.size(), data::summarize_rejections(rejected, kExamples)));
  }
  return fmt::format("{}: {}\n", key, fmt::join(parts, ", "));
}

std::string sizes_of(const model::CheckedData& data, const Findings& findings) {
  if (findings.width.most == 0) return "";
  const auto row = [](const std::string& name, const Spread& spread) {
    return fmt::format("  {:<22}{:>7}{:>8}{:>8}\n", name, spread.least, spread.median, spread.most);
  };
  return fmt::format("\n{:<24}{:>7}{:>8}{:>8}\n", "Sizes", "least", "median", "most") +
         row("image width", findings.width) + row("image height", findings.height) +
         row(fmt::format("width at height {}", data.spec.preprocessing.height),
             findings.scaled_width) +
         row("label length", findings.label_length);
}

std::string characters_of(const Findings& findings) {
  constexpr std::size_t kMaxListed = 300;
  std::vector<std::pair<char32_t, std::size_t>> counts;
  for (const auto& [c, use] : findings.characters) {
    if (use.train > 0) counts.emplace_back(c, use.train);
  }
  if (counts.empty()) return "";
  std::ranges::stable_sort(counts, std::greater(), [](const auto& entry) { return entry.second; });
  std::vector<std::string> cells;
  for (const auto& [c, count] : counts) {
    if (cells.size() < kMaxListed) cells.push_back(fmt::format("{} {}", glyph_of(c), count));
  }
  if (counts.size() > kMaxListed)
    cells.push_back(fmt::format("and {} more", counts.size() - kMaxListed));
  std::string text = fmt::format("\nCharacters in training: {}{}", counts.size(), wrapped(cells));

  cells.clear();
  for (const Text& group : findings.look_alike_groups) {
    std::string cell;
    for (const char32_t c : group)
      cell += fmt::format("{} {:04X} ", glyph_of(c), static_cast<std::uint32_t>(c));
    cells.push_back(cell + '|');
  }
  if (cells.empty()) return text;
  return text + "\nCharacters that look alike (only context can tell them apart)" + wrapped(cells);
}

std::string warnings_of(const Findings& findings) {
  std::string text;
  for (auto first = findings.warnings.begin(); first != findings.warnings.end();) {
    const auto end = std::find_if(first, findings.warnings.end(), [&](const DataWarning& other) {
      return other.kind != first->kind;
    });
    std::size_t total = 0;
    for (auto warning = first; warning != end; ++warning)
      total += warning->character != 0 ? 1 : warning->count;
    const Heading& heading = heading_of(first->kind);
    text += fmt::format("\n{}: {} ({})\n", heading.title, total, heading.remedy);
    const auto last_listed = first + std::min<std::ptrdiff_t>(kExamples, end - first);
    for (auto warning = first; warning != last_listed; ++warning) {
      text +=
          fmt::format("  {}{}{}\n", warning->place.file.empty() ? "" : warning->place.text() + ": ",
                      warning->detail,
                      warning->count > 1 ? fmt::format(" (and {} more)", warning->count - 1) : "");
    }
    if (last_listed != end)
      text += fmt::format("  and {} others; --json lists all\n", end - last_listed);
    first = end;
  }
  return text;
}

std::string typed_label_of(const data::Sample& sample) {
  return data::to_utf8(sample.typed ? *sample.typed : sample.label);
}

std::string suspects_of(const Findings& findings) {
  constexpr std::size_t kListed = 20;
  if (!findings.suspects) return "";
  const std::span<const model::Suspect> all = *findings.suspects;
  const auto is_beaten = [](const model::Suspect& suspect) { return suspect.rival.gain > 0; };
  const std::size_t beaten = std::ranges::count_if(all, is_beaten);
  std::string text = fmt::format(
      "\nLabels that are less likely than another text: {} (crnn review mends them)\n", beaten);
  for (const auto& [line, read, rival] : all.first(std::min(beaten, kListed))) {
    text += fmt::format("  {}: score {:.1f}\n    label: {}\n    rival: {}\n", line->image(),
                        rival.gain, typed_label_of(*line), data::to_utf8(rival.text));
  }
  return beaten > kListed
             ? text + fmt::format("  and {} others; --json lists all\n", beaten - kListed)
             : text;
}

Json to_json(const Spread& spread) {
  return {{"least", spread.least}, {"median", spread.median}, {"most", spread.most}};
}

/// Writes a list an item at a time, since it may have a million.
class JsonList {
 public:
  JsonList(std::ostream& out, std::string_view key) : out_(out) { out_ << ",\"" << key << "\":["; }
  void add(const Json& item) { out_ << std::exchange(separator_, ",") << data::json_text(item); }
  void close() { out_ << ']'; }

 private:
  std::ostream& out_;
  const char* separator_ = "";
};

}  // namespace

void write_report(std::ostream& out, const model::CheckedData& data, const Findings& findings,
                  bool trainable) {
  out << data::printable(summary_of("data.train", data.train) + summary_of("data.val", data.val) +
                         summary_of("data.unlabelled", data.unlabelled) + sizes_of(data, findings) +
                         characters_of(findings) + warnings_of(findings) + suspects_of(findings))
      << (trainable ? "\nTraining can start on this data.\n" : "\nTraining would be refused.\n");
}

void write_json_report(std::ostream& out, const model::CheckedData& data, const Findings& findings,
                       bool trainable) {
  Json head = {{"samples", data::count_samples(data.train) + data::count_samples(data.val)},
               {"validation_samples", data::count_samples(data.val)},
               {"trainable", trainable},
               {"direction", data::name_of(data.spec.text.direction)},
               {"width", to_json(findings.width)},
               {"height", to_json(findings.height)},
               {"scaled_width", to_json(findings.scaled_width)},
               {"label_length", to_json(findings.label_length)},
               {"look_alike_groups", Json::array()}};
  for (const Text& group : findings.look_alike_groups)
    head["look_alike_groups"].push_back(data::to_utf8(group));
  std::string opening = data::json_text(head);
  opening.pop_back();
  out << opening;

  JsonList characters(out, "characters");
  for (const auto& [c, use] : findings.characters) {
    characters.add({{"character", data::to_utf8({&c, 1})}, {"train", use.train}, {"val", use.val}});
  }
  characters.close();
  JsonList rejected(out, "rejected");
  for (const data::DataEntries* entries : {&data.train, &data.val}) {
    for (const data::DataEntry& entry : *entries) {
      for (const data::Rejection& rejection : entry.listing.rejected) {
        rejected.add({{"file", rejection.place.file},
                      {"line", rejection.place.line},
                      {"kind", data::fault_name(rejection.fault)},
                      {"reason", rejection.reason}});
      }
    }
  }
  rejected.close();
  JsonList warnings(out, "findings");
  for (const DataWarning& warning : findings.warnings) {
    Json item = {{"kind", heading_of(warning.kind).key},
                 {"detail", warning.detail},
                 {"count", warning.count}};
    if (warning.character != 0) item["character"] = data::to_utf8({&warning.character, 1});
    if (!warning.place.file.empty())
      item.update({{"file", warning.place.file}, {"line", warning.place.line}});
    warnings.add(item);
  }
  warnings.close();
  if (findings.suspects) {
    JsonList suspects(out, "suspects");
    for (const auto& [line, read, rival] : *findings.suspects) {
      suspects.add({{"file", line->image()},
                    {"label", typed_label_of(*line)},
                    {"text", data::to_utf8(read)},
                    {"rival", data::to_utf8(rival.text)},
                    {"score", rival.gain}});
    }
    suspects.close();
  }
  out << "}\n";
}

void write_sample_list(std::ostream& out, const model::CheckedData& data) {
  std::string folder;
  if (data.train.size() + data.val.size() == 1) {
    const std::filesystem::path path = data.train.front().options.path;
    folder = data::join_path(is_directory(path) ? path : path.parent_path(), "");
  }
  for (const data::DataEntries* entries : {&data.train, &data.val}) {
    for (const data::DataEntry& entry : *entries) {
      for (const data::Sample& sample : entry.listing.samples) {
        std::string name = sample.image();
        if (name.starts_with(folder)) name.erase(0, folder.size());
        const std::string line = data::tsv_cell(name) + '\t' + typed_label_of(sample);
        out << for_standard_output(line) << '\n';
      }
    }
  }
}

}  // namespace crnn::app
