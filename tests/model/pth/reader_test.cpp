#include "model/io/pth/reader.h"

#include <cmath>

#include <rapidcheck.h>

#include "data/system/file.h"
#include "model/io/pth/globals.h"
#include "model/io/pth/writer.h"
#include "model/io/pth/zip_archive.h"
#include "tests/model/pth/helpers.h"

namespace crnn::model {
namespace {

using namespace std::string_literals;

std::string seed(const std::string& name) {
  return data::read_file(std::filesystem::path(PTH_SEEDS) / name);
}

testing::AssertionResult is_refused(const std::string& bytes, const std::string& part) {
  return refuses([&] { parse_pth(bytes, "base.pth"); }, part);
}

// Pieces of pickles, as Python's pickletools documents them.
std::string integer(std::int32_t value) {
  return "J" + std::string(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string text(const std::string& value) {
  return "X" + integer(static_cast<std::int32_t>(value.size())).substr(1) + value;
}

std::string sizes(const std::vector<std::int32_t>& values) {
  std::string items;
  for (const std::int32_t value : values) items += integer(value);
  return "(" + items + "t";
}

std::string tensor(std::int32_t offset, const std::vector<std::int32_t>& shape,
                   const std::vector<std::int32_t>& strides, const std::string& type = "Float",
                   const std::string& key = "0") {
  const std::string storage = "(" + text("storage") + "ctorch\n" + type + "Storage\n" + text(key) +
                              text("cuda:0") + integer(4) + "tQ";
  return "ctorch._utils\n_rebuild_tensor_v2\n(" + storage + integer(offset) + sizes(shape) +
         sizes(strides) + "\x89}tR";
}

std::string dict(const std::string& entries) {
  return "}(" + entries + "u";
}

std::string one_weight(const std::string& value = tensor(0, {4}, {1})) {
  return dict(text("a.w") + value);
}

/// With one storage of four zeros.
std::string checkpoint(const std::string& object, std::string_view byte_order = "little") {
  const std::string pickle = "\x80\x02" + object + ".";
  const std::string storage(16, '\0');
  return pth::encode_zip(
      {{"m/data.pkl", pickle}, {"m/byteorder", byte_order}, {"m/data/0", storage}});
}

std::string repeated(const std::string& piece, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += piece;
  return result;
}

TEST(Pth, ReadsViewsAndPrecisionsAsPyTorchSavedThem) {
  const Weights expected = {
      {"a.offset", {{3}, {2, 3, 4}}},         {"a.transposed", {{3, 2}, {6, 9, 7, 10, 8, 11}}},
      {"a.repeated", {{2, 2}, {1, 1, 1, 1}}}, {"b.half", {{3}, {-1.5F, 65504, 0x1p-24F}}},
      {"b.bfloat", {{2}, {-1.5F, 0x1p100F}}}, {"b.double", {{}, {0.1F}}}};
  for (const char* name : {"views_zip.pth", "views_legacy.pth", "views_protocol4.pth"}) {
    EXPECT_EQ(parse_pth(seed(name), name), expected) << name;
  }
}

TEST(Pth, KeepsHalfPrecisionInfinityAndNanForTheCheckOfWeights) {
  const auto to_float = pth::element_type("torch.HalfStorage")->to_float;
  EXPECT_EQ(to_float("\x00\xfc"), -INFINITY);
  EXPECT_TRUE(std::isnan(to_float("\x01\x7c")));
}

TEST(Pth, AnyWeightsSurviveWritingAndReading) {
  EXPECT_TRUE(rc::check([] {
    Weights weights;
    for (int i = *rc::gen::inRange(1, 6); i > 0; --i) {
      const auto rank = *rc::gen::inRange<std::size_t>(0, 5);
      Array array = zeros(*rc::gen::container<Shape>(rank, rc::gen::inRange<std::int64_t>(0, 5)));
      for (float& value : array.values) value = *rc::gen::arbitrary<float>();
      weights[std::to_string(i) + *rc::gen::element(".weight"s, ".running_var"s)] = array;
    }
    RC_ASSERT(parse_pth(encode_pth(weights), "base.pth") == weights);
  }));
}

TEST(Pth, RefusesAFileCutAtAnyLength) {
  for (const char* name : {"views_zip.pth", "views_legacy.pth", "views_protocol4.pth"}) {
    const std::string bytes = seed(name);
    for (std::size_t length = 0; length < bytes.size(); ++length) {
      ASSERT_TRUE(is_refused(bytes.substr(0, length), "base.pth: ")) << name << " " << length;
    }
  }
}

TEST(Pth, RefusesChangedAndAddedBytes) {
  std::string bytes = encode_pth({{"a.w", {{1}, {std::bit_cast<float>(0x44434241)}}}});
  bytes[bytes.find("ABCD")] = 'B';
  EXPECT_TRUE(is_refused(bytes, "checksum"));
  EXPECT_TRUE(is_refused(seed("views_legacy.pth") + "x", "more bytes follow"));
}

TEST(Pth, IsToldFromOtherFiles) {
  EXPECT_FALSE(looks_like_pth(""));
  EXPECT_FALSE(looks_like_pth("\x80\x02\0\0\0\0\0\0{\"__metadata__\":{}}"s));
  EXPECT_TRUE(is_refused(pth::encode_zip({{"latin.pth", "x"}}), "unzip it"));
  EXPECT_TRUE(is_refused(checkpoint(one_weight(), "big"), "byte order"));
}

TEST(Pth, RefusesOtherObjectsByName) {
  EXPECT_TRUE(is_refused(checkpoint("cos\nsystem\n"), "'os.system'"));
  EXPECT_TRUE(is_refused(checkpoint(text("os") + text("system") + "\x93"), "'os.system'"));
  EXPECT_TRUE(is_refused(checkpoint("(ios\nsystem\n"), "'os.system'"));
  EXPECT_TRUE(is_refused(checkpoint("cos\n\x1b[2J\n"), "'os.?[2J'"));
  EXPECT_TRUE(is_refused(checkpoint("ctorch\nSize\n)\x81"), "opcode 129"));
  EXPECT_TRUE(is_refused(checkpoint("ctorch\nqint8\n"), "quantize=False"));
}

TEST(Pth, RefusesViewsOutsideTheirStorage) {
  constexpr std::int32_t kHuge = 0x7fffffff;
  const auto view_refused = [](const std::string& view, const std::string& part) {
    return is_refused(checkpoint(one_weight(view)), part);
  };
  EXPECT_EQ(parse_pth(checkpoint(one_weight(tensor(1, {3}, {1}))), "").at("a.w"), zeros({3}));
  EXPECT_TRUE(view_refused(tensor(1, {4}, {1}), "outside its storage"));
  EXPECT_TRUE(view_refused(tensor(4, {}, {}), "outside its storage"));
  EXPECT_TRUE(view_refused(tensor(0, {kHuge, kHuge, kHuge}, {kHuge, kHuge, kHuge}), "outside"));
  EXPECT_TRUE(view_refused(tensor(3, {4}, {-1}), "out of range"));
  EXPECT_TRUE(view_refused(tensor(0, {2, 2}, {1}), "malformed shape"));
  EXPECT_TRUE(view_refused(tensor(0, {4}, {1}, "Double"), "another size"));
  EXPECT_TRUE(view_refused(tensor(0, {4}, {1}, "Float", "1"), "'m/data/1' is missing"));
  EXPECT_TRUE(view_refused(tensor(0, {kHuge, kHuge, kHuge}, {0, 0, 0}), "expands the file"));
}

TEST(Pth, LimitsWhatASmallFileCanCost) {
  // No view is too large alone.
  std::string views;
  for (int i = 0; i < 20; ++i) views += text("a." + std::to_string(i)) + tensor(0, {50'000}, {0});
  EXPECT_TRUE(is_refused(checkpoint(dict(views)), "expands the file"));
  EXPECT_TRUE(is_refused(checkpoint(repeated("(", 1'000'001)), "steps"));
  const std::string long_call = "ctorch\nSize\nq\x01(" + repeated("N", 2000) + "tq\x02";
  EXPECT_TRUE(is_refused(checkpoint(long_call + repeated("h\x01h\x02R", 2000)), "steps"));
  EXPECT_TRUE(is_refused(checkpoint("N" + repeated("\x85", 100'000)), "no state dict"));
  EXPECT_TRUE(is_refused(checkpoint("}q\x01" + text("model") + "h\x01s"), "no state dict"));
}

TEST(Pth, LeavesNothingOutInSilence) {
  const std::string weight = tensor(0, {4}, {1});
  EXPECT_TRUE(
      is_refused(checkpoint(dict(text("model") + one_weight() + text("ema") + one_weight())),
                 "2 state dicts: ['model'], ['ema']"));
  EXPECT_TRUE(is_refused(checkpoint(dict(text("a.w") + weight + text("module.a.w") + weight)),
                         "'a.w' twice"));
  EXPECT_TRUE(is_refused(checkpoint(dict(text("a.w") + weight + text("a.b") + "]")),
                         "'a.b' of its state dict is not a tensor"));
  EXPECT_TRUE(is_refused(checkpoint(one_weight(tensor(0, {4}, {1}, "Int"))), "holds integers"));
}

TEST(Pth, ReadsTheOrderedDictOfPython2) {
  const std::string pair = "](U\x03" + "a.w"s + tensor(0, {4}, {1}) + "e";
  const Weights expected = {{"a.w", zeros({4})}};
  EXPECT_EQ(parse_pth(checkpoint("ccollections\nOrderedDict\n]" + pair + "a\x85R"), ""), expected);
}

}  // namespace
}  // namespace crnn::model
