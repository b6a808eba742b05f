// A record for each line, as `predict` writes them for line images.

#include <cmath>

#include <nlohmann/json.hpp>

#include "app/output/pages/markup.h"
#include "app/output/pages/page_writer.h"
#include "app/output/records.h"
#include "app/output/text_output.h"

namespace crnn::app {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const cv::Rect& box) {
  return {box.x, box.y, box.width, box.height};
}

class JsonWriter final : public PageWriter {
 public:
  explicit JsonWriter(WriterTarget target) : target_(std::move(target)) {}

  void add(const ReadPage& read) override {
    for (const data::Page::Line& line : read.page.lines) {
      Json record = {
          {"path", target_.document.path}, {"text", line.text}, {"confidence", line.confidence}};
      if (line.calibrated_confidence) record["calibrated_confidence"] = *line.calibrated_confidence;
      record.update({{"page", read.number},
                     {"id", line.id},
                     {"box", json_of(box_on(read.page, line))},
                     {"words", Json::array()}});
      for (const data::Page::Word& word : line.words) {
        record["words"].push_back({{"text", data::to_utf8(word.text)},
                                   {"box", json_of(word.box)},
                                   {"confidence", std::round(word.confidence * 1e4) / 1e4}});
      }
      target_.out << json_text(record) << '\n';
    }
  }

 private:
  WriterTarget target_;
};

template <OutputFormat Format>
class TableWriter final : public PageWriter {
 public:
  explicit TableWriter(WriterTarget target) : target_(std::move(target)) {}

  void add(const ReadPage& read) override {
    const data::Document& document = target_.document;
    for (const data::Page::Line& line : read.page.lines) {
      model::Reading reading;
      reading.text = data::from_utf8(line.text);
      reading.confidence = line.confidence;
      const bool is_part = document.kind != data::Document::Kind::line;
      target_.out << reading_record(Format, document.scan + (is_part ? "#" + line.id : ""),
                                    reading);
    }
  }

 private:
  WriterTarget target_;
};

}  // namespace

std::unique_ptr<PageWriter> open_jsonl_writer(const WriterTarget& target) {
  return open_writer<JsonWriter>(target);
}

std::unique_ptr<PageWriter> open_tsv_writer(const WriterTarget& target) {
  return open_writer<TableWriter<OutputFormat::tsv>>(target);
}

std::unique_ptr<PageWriter> open_csv_writer(const WriterTarget& target) {
  return open_writer<TableWriter<OutputFormat::csv>>(target);
}

}  // namespace crnn::app
