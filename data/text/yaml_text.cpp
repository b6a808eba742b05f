#include "data/text/yaml_text.h"

#include <algorithm>
#include <map>
#include <sstream>

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>

#include "data/base/input_error.h"
#include "data/text/edits.h"

namespace crnn::data {
namespace {

/// Measures a text as the parser goes through it, before any tree is built.
class LimitWatcher final : public YAML::EventHandler {
 public:
  explicit LimitWatcher(std::string source) : source_(std::move(source)) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma yaml-cpp would give empty documents without end.
    if (mark.pos == last_start_) refuse(mark, "not valid YAML: a stray character");
    last_start_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(mark, anchor, {1, 0}); }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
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

  std::string source_;
  int last_start_ = -1;
  Size total_;
  std::vector<std::pair<YAML::anchor_t, Size>> open_;
  std::map<YAML::anchor_t, Size> anchors_;
};

}  // namespace

void check_config_size(const std::string& text, const std::string& source) {
  if (text.size() <= kMaxYamlBytes) return;
  throw InputError(fmt::format("{}: a config is limited to {} bytes", source, kMaxYamlBytes));
}

YAML::Node parse_yaml(const std::string& text, const std::string& source) {
  std::vector<YAML::Node> documents;
  check_config_size(text, source);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    for (LimitWatcher watcher(source); parser.HandleNextDocument(watcher);) {
    }
    documents = YAML::LoadAll(text);
  } catch (const YAML::Exception& error) {
    throw InputError(
        fmt::format("{}:{}: not valid YAML: {}", source, error.mark.line + 1, error.msg),
        "use plain spaces, not tabs or no-break ones, and put text that holds punctuation in "
        "single quotes");
  }
  std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
  if (documents.size() > 1) {
    throw InputError(fmt::format("{}:{}: a second YAML document starts here", source,
                                 documents[1].Mark().line + 1),
                     "remove the --- line above it");
  }
  return documents.empty() ? YAML::Node() : documents.front();
}

std::string nearest(std::string_view word, std::span<const std::string> candidates) {
  const auto leaf = [](std::string_view key) { return key.substr(key.rfind('.') + 1); };
  // The last part counts again, so that a key in the wrong section finds its own.
  return *std::ranges::min_element(candidates, {}, [&](std::string_view candidate) {
    return edit_distance(word, candidate) + 3 * edit_distance(leaf(word), leaf(candidate));
  });
}

}  // namespace crnn::data
