#include "data/text/yaml_text.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>

#include "data/system/input_error.h"
#include "data/text/edits.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace {

/// yaml-cpp accepts a quote that is never closed. This YAML comment is appended to the text, so an
/// unclosed quote shows as a scalar that contains it.
constexpr std::string_view kEndMark = "#crnn:end-of-file";
constexpr const char* kQuoteRemedy =
    "\n  put text that holds punctuation between single quotes, and double any in it";

/// Measures and checks a text as the parser goes through it, before any tree is built.
class Watcher final : public YAML::EventHandler {
 public:
  Watcher(std::string_view text, std::string source) : text_(text), source_(std::move(source)) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma yaml-cpp would give empty documents without end.
    if (mark.pos == last_start_) refuse(mark, "not valid YAML: a stray character");
    last_start_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(mark, anchor, {1, 0}); }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (value.find(kEndMark) != std::string::npos && tag != "?") {
      throw UnclosedQuote(fmt::format("{}:{}: a quote opens here and is never closed{}", source_,
                                      mark.line + 1, kQuoteRemedy));
    }
    if (tag == "!" &&
        text_.substr(std::min<std::size_t>(mark.pos, text_.size())).starts_with('!')) {
      refuse(mark, std::string("YAML takes the ! here for a tag, and not for text") + kQuoteRemedy);
    }
    add(mark, anchor, {1, value.size()});
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchors_.contains(anchor)) refuse(mark, "an alias is inside what it stands for");
    add(mark, YAML::NullAnchor, anchors_.at(anchor));
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor);
  }
  void OnMapEnd() override { close(); }

 private:
  struct Size {
    std::size_t values = 0;
    std::size_t bytes = 0;
  };

  [[noreturn]] void refuse(const YAML::Mark& mark, const std::string& cause) const {
    throw InputError(fmt::format("{}:{}: {}", source_, mark.line + 1, cause));
  }

  void add(const YAML::Mark& mark, YAML::anchor_t anchor, Size size) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = size;
    total_ = {total_.values + size.values, total_.bytes + size.bytes};
    if (total_.values > kMaxYamlValues || total_.bytes > kMaxYamlBytes) {
      refuse(mark, fmt::format("the YAML expands past the limit of {} values or {} bytes",
                               kMaxYamlValues, kMaxYamlBytes));
    }
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor) {
    open_.emplace_back(anchor, total_);
    if (open_.size() > kMaxYamlDepth) {
      refuse(mark, fmt::format("the YAML is nested over {} deep", kMaxYamlDepth));
    }
    add(mark, YAML::NullAnchor, {1, 0});
  }

  void close() {
    const auto [anchor, before] = open_.back();
    open_.pop_back();
    anchors_[anchor] = {total_.values - before.values, total_.bytes - before.bytes};
  }

  std::string_view text_;
  std::string source_;
  int last_start_ = -1;
  Size total_;
  std::vector<std::pair<YAML::anchor_t, Size>> open_;
  std::map<YAML::anchor_t, Size> anchors_;
};

/// yaml-cpp decodes the escapes `\_` and `\N`, which PyYAML writes, to one Latin-1 byte each. This
/// converts those bytes to UTF-8.
void mend_escapes(YAML::Node node) {
  if (node.IsScalar() && !is_utf8(node.Scalar())) {
    std::string mended;
    int awaited = 0;  // The bytes that the last character still lacks.
    for (const unsigned char byte : node.Scalar()) {
      const int leading = std::countl_one(byte);
      if (leading == 1 && awaited == 0) mended += '\xC2';
      awaited = std::max(leading == 1 ? awaited - 1 : leading - 1, 0);
      mended += static_cast<char>(byte);
    }
    node = mended;
  }
  for (const auto& entry : node) mend_escapes(node.IsMap() ? entry.second : YAML::Node(entry));
}

}  // namespace

void check_config_size(const std::string& text, const std::string& source) {
  if (text.size() <= kMaxYamlBytes) return;
  throw InputError(fmt::format("{}: a config is limited to {} bytes", source, kMaxYamlBytes));
}

YAML::Node parse_yaml(const std::string& text, const std::string& source) {
  std::vector<YAML::Node> documents;
  check_config_size(text, source);
  // Within one line the parser holds every token at once, before the watcher sees the first.
  if (std::cmp_greater(
          std::ranges::count_if(text, [](char c) { return c == '[' || c == '{' || c == ','; }),
          kMaxYamlValues)) {
    throw InputError(
        fmt::format("{}: the YAML is nested over {} deep, or expands past the limit of {} values",
                    source, kMaxYamlDepth, kMaxYamlValues));
  }
  try {
    std::istringstream stream(fmt::format("{}\n{}\n", text, kEndMark));
    YAML::Parser parser(stream);
    for (Watcher watcher(text, source); parser.HandleNextDocument(watcher);) {
    }
    documents = YAML::LoadAll(text);
  } catch (const YAML::Exception& error) {
    throw InputError(
        fmt::format("{}:{}: not valid YAML: {}", source,
                    std::min<long>(error.mark.line, std::ranges::count(text, '\n')) + 1, error.msg),
        "use plain spaces, not tabs or no-break ones, and put text that holds punctuation in "
        "single quotes");
  }
  std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
  if (documents.size() > 1) {
    throw InputError(fmt::format("{}:{}: a second YAML document starts here", source,
                                 documents[1].Mark().line + 1),
                     "remove the --- line above it");
  }
  if (documents.empty()) return {};
  if (is_utf8(text)) mend_escapes(documents.front());
  return documents.front();
}

bool is_cut_by_comment(const YAML::Node& node, const std::string& text) {
  if (!node.IsDefined() || !node.IsScalar() || node.Tag() != "?" || node.Mark().is_null())
    return false;
  std::string_view rest = text;
  rest.remove_prefix(std::min(node.Mark().pos + node.Scalar().size(), rest.size()));
  rest = strip(take_line(rest));
  const bool is_prose = rest.starts_with("# ") && rest.size() > 2 &&
                        std::ispunct(static_cast<unsigned char>(rest[2])) == 0;
  return rest.starts_with('#') && !is_prose;
}

std::string nearest(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t kLongestCompared = 100;
  word = word.substr(0, kLongestCompared);
  const auto leaf = [](std::string_view key) { return key.substr(key.rfind('.') + 1); };
  // The key's last part gets extra weight, so that a key in the wrong section matches the right
  // one.
  return *std::ranges::min_element(candidates, {}, [&](std::string_view candidate) {
    return edit_distance(word, candidate) + 3 * edit_distance(leaf(word), leaf(candidate));
  });
}

}  // namespace crnn::data
