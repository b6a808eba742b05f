#include "data/page/transcription.h"

#include <gtest/gtest.h>

#include "data/system/random.h"

namespace crnn::data {
namespace {

std::vector<Text> labels_for(const std::vector<Text>& readings, TextView transcription) {
  std::vector<Text> labels;
  for (const Passage& passage : align_transcription(readings, transcription)) {
    labels.push_back(passage.doubt == nullptr ? passage.text : U"?");
  }
  return labels;
}

TEST(Transcription, RunningTextIsBrokenAndHyphenatedAsThePageIs) {
  EXPECT_EQ(labels_for({U"people hove pages and no tran-", U"scription of each single line",
                        U"that they could train 0n"},
                       U"people have pages and no transcription of each single line that they "
                       U"could train on"),
            (std::vector<Text>{U"people have pages and no tran-", U"scription of each single line",
                               U"that they could train on"}));
}

TEST(Transcription, ATextThatIsWrappedAtItsOwnWidthIsRunningText) {
  EXPECT_EQ(labels_for({U"people have pages and no tran-", U"scription of each single line",
                        U"that they could train on"},
                       U"people have pages and no\ntranscription of each single\nline that they "
                       U"could\ntrain on"),
            (std::vector<Text>{U"people have pages and no tran-", U"scription of each single line",
                               U"that they could train on"}));
}

TEST(Transcription, AParagraphAmongShortSpeechesIsBrokenAsThePageIs) {
  const std::vector<Text> lines = {U"Who is it?", U"Only me.", U"She looked at him for a long time",
                                   U"and shut the door.", U"Good night."};
  EXPECT_EQ(labels_for(lines,
                       U"Who is it?\nOnly me.\nShe looked at him for a long time and shut the "
                       U"door.\nGood night."),
            lines);
}

TEST(Transcription, ALabelKeepsTheTextsOwnHyphensAndCase) {
  EXPECT_EQ(labels_for({U"CHAPTER ſix", U"people have pages and no tran-", U"scription of a line"},
                       U"Chapter six people have pages and no tran¬ scription of a line"),
            (std::vector<Text>{U"Chapter six", U"people have pages and no tran¬",
                               U"scription of a line"}));
}

TEST(Transcription, AFragmentOfALineIsUnsure) {
  EXPECT_EQ(labels_for({U"the first line is all there", U"and the second one"},
                       U"the first line is all there\nand the second one is cut"),
            (std::vector<Text>{U"the first line is all there", U"?"}));
}

TEST(Transcription, MisreadLinesInAnyOrderGetTheirOwnLabelsOrNone) {
  Random random{1};
  int found = 0;
  for (int page = 0; page < 30; ++page) {
    std::vector<Text> lines(10);
    Text transcription;
    for (Text& line : lines) {
      for (int i = 1; i < 42; ++i) line += i % 6 == 0 ? U' ' : U'a' + random.below(26);
      transcription += line + U'\n';
    }
    std::swap(lines[random.below(10)], lines[random.below(10)]);
    std::vector<Text> readings = lines;
    for (Text& reading : readings) {
      for (int i = 0; i < 3; ++i) reading.replace(random.below(36), random.below(2), U"x");
    }
    const std::vector<Text> labels = labels_for(readings, transcription);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      ASSERT_TRUE(labels[i] == lines[i] || labels[i] == U"?");
      found += labels[i] == lines[i] ? 1 : 0;
    }
  }
  EXPECT_GT(found, 290);
}

}  // namespace
}  // namespace crnn::data
