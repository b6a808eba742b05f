#include "app/output/page_records.h"

#include <cmath>

#include <nlohmann/json.hpp>

#include "app/output/records.h"
#include "data/text/json_text.h"

namespace crnn::app {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const data::Box& box) {
  return {box.x, box.y, box.width, box.height};
}

class JsonWriter final : public data::PageWriter {
 public:
  explicit JsonWriter(data::WriterTarget target) : target_(std::move(target)) {}

  void add(const data::Page& page) override {
    for (const data::Page::Line& line : page.lines) {
      Json record = {
          {"path", target_.document.path}, {"text", line.text}, {"confidence", line.confidence}};
      if (line.calibrated_confidence) record["calibrated_confidence"] = *line.calibrated_confidence;
      if (line.is_typed) record["typed"] = true;
      record.update({{"page", page.number},
                     {"id", line.id},
                     {"box", json_of(page.box_of(line))},
                     {"words", Json::array()}});
      for (const data::Page::Word& word : line.words) {
        record["words"].push_back({{"text", data::to_utf8(word.text)},
                                   {"box", json_of(word.box)},
                                   {"confidence", std::round(word.confidence * 1e4) / 1e4}});
      }
      target_.out << data::json_text(record) << '\n';
    }
  }

 private:
  data::WriterTarget target_;
};

template <RecordFormat Format>
class TableWriter final : public data::PageWriter {
 public:
  explicit TableWriter(data::WriterTarget target) : target_(std::move(target)) {}

  void add(const data::Page& page) override {
    const data::Document& document = target_.document;
    for (const data::Page::Line& line : page.lines) {
      model::Reading reading;
      reading.text = data::from_utf8(line.text);
      reading.confidence = line.confidence;
      const bool is_part = document.kind != data::Document::Kind::line;
      target_.out << reading_record(Format, document.scan + (is_part ? "#" + line.id : ""),
                                    reading);
    }
  }

 private:
  data::WriterTarget target_;
};

}  // namespace

std::unique_ptr<data::PageWriter> open_jsonl_writer(const data::WriterTarget& target) {
  return std::make_unique<JsonWriter>(target);
}

std::unique_ptr<data::PageWriter> open_tsv_writer(const data::WriterTarget& target) {
  return std::make_unique<TableWriter<RecordFormat::tsv>>(target);
}

std::unique_ptr<data::PageWriter> open_csv_writer(const data::WriterTarget& target) {
  return std::make_unique<TableWriter<RecordFormat::csv>>(target);
}

}  // namespace crnn::app
