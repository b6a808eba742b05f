#include "app/config/yaml_text.h"

#include <algorithm>
#include <format>

#include "data/io/input_error.h"
#include "data/text/metrics.h"

namespace crnn {

YAML::Node parse_yaml(const std::string& text, const std::string& source) {
  std::vector<YAML::Node> documents;
  try {
    documents = YAML::LoadAll(text);
  } catch (const YAML::Exception& error) {
    throw InputError(
        std::format("{}:{}: not valid YAML: {}", source, error.mark.line + 1, error.msg),
        "indent with spaces, and put text that holds punctuation in single quotes");
  }
  std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
  if (documents.size() > 1) {
    throw InputError(std::format("{}:{}: a second YAML document starts here", source,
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

}  // namespace crnn
