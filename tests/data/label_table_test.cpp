#include "data/sources/rows/label_table.h"

#include <rapidcheck.h>

#include "tests/support/expect.h"

namespace crnn::data {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

Rows rows_of(const std::string& text, std::optional<bool> quoting = {}) {
  Rows rows;
  parse_label_table(text, "labels.csv", quoting,
                    [&](const LabelRow& row) { rows.emplace_back(row.image, row.label); });
  return rows;
}

TEST(LabelTable, EveryOrdinaryFormGivesTheSameRows) {
  for (const char* text : {
           "filename,words\na.png,x, y\nb.png,007\n",
           "filename,words\na.png,\"x, y\"\nb.png,007",
           "\"filename\",\"words\"\n\"a.png\",\"x, y\"\n\"b.png\",\"007\"\n",
           ",filename,words\n0,a.png,x, y\n1,b.png,007\n",
           "filename,words,\na.png,x, y,\nb.png,007,\n",
           "filename,words\na.png,\"x, y\",\nb.png,007,\n",
           "words,filename\nx, y,a.png\n007,b.png\n",
           "Файл,Текст\na.png,x, y\nb.png,007\n",
           "a.png,x, y\nb.png,007\n",
           "x, y,a.png\n007,b.png\n",
           "My lines, 2024\n\nFile Name,Text\na.png,x, y\n\n,\nb.png,007\n",
           "filename;words\na.png;x, y\nb.png;007\n",
           "a.png\tx, y\nb.png\t007\n",
           "filename,words,writer\na.png,\"x, y\",1\nb.png,007,2\n",
       }) {
    EXPECT_EQ(rows_of(text), (Rows{{"a.png", "x, y"}, {"b.png", "007"}})) << text;
  }
}

TEST(LabelTable, QuotesAreTextUnlessAWriterPutThemThere) {
  EXPECT_EQ(rows_of("filename,words\na.png,x, \"y\"; z"), (Rows{{"a.png", "x, \"y\"; z"}}));
  EXPECT_EQ(rows_of("a.png,\"Hi\"\nb.png,ho"), (Rows{{"a.png", "\"Hi\""}, {"b.png", "ho"}}));
  EXPECT_EQ(rows_of("a.png,\"open\nb.png,shut\"x"),
            (Rows{{"a.png", "\"open"}, {"b.png", "shut\"x"}}));
  EXPECT_EQ(rows_of("a.png,\"open\nb.png,shut\""),
            (Rows{{"a.png", "\"open"}, {"b.png", "shut\""}}));
  EXPECT_EQ(rows_of("a.png,\"\"\"Hi\"\"\"\nb.png,ho"),
            (Rows{{"a.png", "\"Hi\""}, {"b.png", "ho"}}));
  EXPECT_EQ(rows_of("a.png,\"Hi\"\nb.png,ho", true), (Rows{{"a.png", "Hi"}, {"b.png", "ho"}}));
  EXPECT_EQ(rows_of("a.png,\"x, y\"", false), (Rows{{"a.png", "\"x, y\""}}));
}

TEST(LabelTable, ALabelMayEndInAComma) {
  EXPECT_EQ(rows_of("filename,words\na.png,x,\nb.png,y"), (Rows{{"a.png", "x,"}, {"b.png", "y"}}));
  EXPECT_EQ(rows_of("filename,words\na.png,,\nb.png,y"), (Rows{{"a.png", ","}, {"b.png", "y"}}));
  EXPECT_EQ(rows_of("filename,words\na.png,x,\nb.png,\"y, z\"").front(),
            (Rows::value_type{"a.png", "x,"}));
}

TEST(LabelTable, ABrokenRowKeepsItsLineNumber) {
  std::vector<LabelRow> rows;
  parse_label_table("filename,words\n\na.png\nb.png,x", "labels.csv", {},
                    [&](const LabelRow& row) { rows.push_back(row); });
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0].line, 3);
  EXPECT_EQ(rows[0].image, "");
  EXPECT_EQ(rows[1].line, 4);
}

TEST(LabelTable, WhatCannotBeUnderstoodIsRefused) {
  EXPECT_TRUE(refuses([] { rows_of("just some words"); }, "filename,words"));
  EXPECT_TRUE(refuses([] { rows_of("p,q,r\na.png,x,y"); }, "which column"));
  EXPECT_TRUE(refuses([] { rows_of("a.png\tx\ta remark"); }, "which column"));
  EXPECT_EQ(rows_of("a.png\tx\t\nb.png\ty\ta remark"), (Rows{{"a.png", "x"}, {"", ""}}));
}

TEST(LabelTable, WhatEitherKindOfWriterWritesReadsBack) {
  EXPECT_TRUE(rc::check([](bool csv_writer) {
    const auto label = rc::gen::nonEmpty(rc::gen::resize(
        8, rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab,;\"'\\")))));
    Rows rows = {{"first.png", "plain"}};
    for (const std::string& text : *rc::gen::container<std::vector<std::string>>(label)) {
      rows.emplace_back(std::to_string(rows.size()) + ".png", text);
    }
    // Without a row that no writer would write, a raw file can be a valid quoted one.
    rows.emplace_back("last.png", "x, y");
    std::string text = "filename,words\n";
    for (const auto& [image, words] : rows) {
      std::string cell = words;
      if (csv_writer && words.find_first_of(",\"") != std::string::npos) {
        cell = "\"";
        for (const char c : words) cell.append(c == '"' ? 2 : 1, c);
        cell += '"';
      }
      text += image + "," + cell + "\n";
    }
    RC_ASSERT(rows_of(text) == rows);
  }));
}

}  // namespace
}  // namespace crnn::data
