#include "model/read/arpa.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "data/system/input_error.h"
#include "data/text/strings.h"
#include "model/io/metadata.h"

namespace crnn::model {
namespace {

using ctc::NgramModel;

constexpr std::string_view kSettingsMark = "# crnn:";
constexpr const char* kRemedy = "make a character model with crnn lm";
constexpr std::pair<char32_t, std::string_view> kNamedTokens[] = {{NgramModel::kLineStart, "<s>"},
                                                                  {NgramModel::kLineEnd, "</s>"},
                                                                  {NgramModel::kUnknown, "<unk>"}};

std::string settings_line(const data::TextSettings& text) {
  return fmt::format("{} normalize={} direction={} lowercase={}", kSettingsMark,
                     data::name_of(text.normalize), data::name_of(text.direction), text.lowercase);
}

std::string token_of(char32_t c) {
  for (const auto& [code, name] : kNamedTokens) {
    if (c == code) return std::string(name);
  }
  if (c < U' ' || (c >= 0x7F && c <= 0x9F) || data::is_space(c))
    return fmt::format("<U+{:04X}>", static_cast<std::uint32_t>(c));
  return data::to_utf8({&c, 1});
}

std::optional<char32_t> character_of(std::string_view token) {
  for (const auto& [code, name] : kNamedTokens) {
    if (token == name) return code;
  }
  if (std::uint32_t code = 0; token.starts_with("<U+") && token.ends_with('>')) {
    const char* end = std::from_chars(token.data() + 3, &token.back(), code, 16).ptr;
    if (end == &token.back() && code < NgramModel::kLineStart) return code;
  }
  const Text text = data::from_utf8(token);
  return text.size() == 1 ? std::optional(text[0]) : std::nullopt;
}

std::optional<float> nats_of(std::string_view log10) {
  float value = NAN;
  const char* end = std::from_chars(log10.data(), log10.data() + log10.size(), value).ptr;
  if (end != log10.data() + log10.size() || !std::isfinite(value)) return std::nullopt;
  return value * std::numbers::ln10_v<float>;
}

/// Parses `probability TAB tokens [TAB backoff]` into `model`. Returns false for any other line.
bool read_entry(std::string_view line, NgramModel& model) {
  const std::vector<std::string_view> cells = data::split(line, '\t');
  if (cells.size() < 2 || cells.size() > 3) return false;
  const auto probability = nats_of(cells[0]);
  const auto backoff = cells.size() == 3 ? nats_of(cells[2]) : 0;
  Text ngram;
  for (const std::string_view token : data::split(cells[1], ' ')) {
    const auto c = character_of(token);
    if (!c) return false;
    ngram += *c;
  }
  if (!probability || !backoff) return false;
  model.order = std::max(model.order, ngram.size());
  model.entries[ngram] = {*probability, *backoff};
  return true;
}

}  // namespace

std::string encode_arpa(const NgramModel& model, const data::TextSettings& text) {
  std::vector<std::vector<TextView>> by_length(model.order + 1);
  for (const auto& [ngram, entry] : model.entries) by_length[ngram.size()].emplace_back(ngram);
  std::string header = settings_line(text) + "\n\n\\data\\\n";
  std::string body;
  for (std::size_t length = 1; length <= model.order; ++length) {
    header += fmt::format("ngram {}={}\n", length, by_length[length].size());
    body += fmt::format("\n\\{}-grams:\n", length);
    std::ranges::sort(by_length[length]);
    for (const TextView ngram : by_length[length]) {
      const auto [probability, backoff] = model.entries.at(Text(ngram));
      body += fmt::format("{:.5f}", probability / std::numbers::ln10);
      for (const char32_t& c : ngram) body += (&c == ngram.data() ? '\t' : ' ') + token_of(c);
      body += backoff == 0 ? "\n" : fmt::format("\t{:.5f}\n", backoff / std::numbers::ln10);
    }
  }
  return header + body + "\n\\end\\\n";
}

NgramModel parse_arpa(std::string_view content, const std::string& source,
                      const data::TextSettings& text) {
  NgramModel model;
  bool in_entries = false;
  int number = 0;
  for (const std::string_view line : data::split(content, '\n')) {
    const auto refuse = [&](const std::string& cause) {
      throw InputError(fmt::format("{}:{}: {}", source, number, cause), kRemedy);
    };
    ++number;
    if (line.starts_with(kSettingsMark) && line != settings_line(text)) {
      refuse("it was made for other text settings than the model's, which are" +
             settings_line(text).substr(kSettingsMark.size()));
    }
    if (line == "\\end\\") {
      if (!model.entries.contains({NgramModel::kUnknown})) refuse("there is no <unk> entry");
      return model;
    }
    if (line.starts_with('\\')) {
      in_entries = line.ends_with("-grams:");
    } else if (in_entries && !line.empty() && !read_entry(line, model)) {
      refuse("this is not a probability, a tab and single characters");
    }
  }
  throw InputError(source + ": not an ARPA file, or one that is cut short", kRemedy);
}

}  // namespace crnn::model
