// Through crnn.h and libcrnn.so alone.

#include <atomic>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <memory>
#include <random>
#include <sstream>
#include <thread>

#include <crnn.h>
#include <gtest/gtest.h>
#include <unistd.h>

namespace crnn::model {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;
using Reader = std::unique_ptr<crnn_reader, decltype(&crnn_close)>;
using Results = std::unique_ptr<crnn_results, decltype(&crnn_results_free)>;

constexpr const char* kModel = FIXTURES "/format-2/run/best.safetensors";
constexpr const char* kLine = FIXTURES "/format-2/lines/000000.png";

std::string content_of(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

Reader open(int threads = 1, int precision = CRNN_AUTO) {
  crnn_options options;
  crnn_options_init(&options, sizeof options);
  options.threads = threads;
  options.precision = precision;
  crnn_reader* reader = nullptr;
  EXPECT_EQ(crnn_open(kModel, &options, &reader), CRNN_OK) << crnn_last_error();
  return {reader, crnn_close};
}

Results read(const Reader& reader, const std::vector<crnn_image>& images,
             const crnn_decoder* decoder = nullptr) {
  crnn_results* results = nullptr;
  EXPECT_EQ(crnn_read(reader.get(), decoder, images.data(), images.size(), &results), CRNN_OK)
      << crnn_last_error();
  return {results, crnn_results_free};
}

/// Each line's text and every bit of its confidence, or its error.
Strings outcomes(const Results& results) {
  Strings found;
  while (const crnn_line* line = crnn_results_line(results.get(), found.size())) {
    std::ostringstream text;
    text << line->text << ' ' << std::hexfloat << line->confidence;
    found.push_back(line->error != nullptr ? std::string("error: ") + line->error : text.str());
  }
  return found;
}

crnn_image pixels(int format, const void* data, int width, int height, std::ptrdiff_t stride = 0) {
  return {format, data, 0, width, height, stride};
}

crnn_image encoded(std::string_view bytes) {
  return {CRNN_ENCODED, bytes.data(), bytes.size(), 0, 0, 0};
}

std::vector<std::uint8_t> noise(std::size_t count) {
  std::mt19937 random(count);
  std::vector<std::uint8_t> bytes(count);
  for (std::uint8_t& byte : bytes) byte = random();
  return bytes;
}

TEST(Api, AFileAndItsBytesReadAlike) {
  const std::string model = content_of(kModel);
  crnn_reader* in_memory = nullptr;
  ASSERT_EQ(crnn_open_memory(model.data(), model.size(), nullptr, &in_memory), CRNN_OK);
  const std::string image = content_of(kLine);
  const Results results = read(open(), {pixels(CRNN_PATH, kLine, 0, 0)});
  EXPECT_EQ(outcomes(results), outcomes(read({in_memory, crnn_close}, {encoded(image)})));
  const crnn_line& line = *crnn_results_line(results.get(), 0);
  EXPECT_TRUE(line.error == nullptr && line.character_count > 0 &&
              line.calibrated_confidence == -1);
  EXPECT_NE(content_of(FIXTURES "/format-2/expected.json").find('"' + std::string(line.text) + '"'),
            std::string::npos);
}

TEST(Api, PixelsReadAlikeInEveryLayout) {
  constexpr int kWidth = 90;
  constexpr int kHeight = 30;
  const auto rgb = noise(3 * kWidth * kHeight);
  std::vector<std::uint8_t> bgra;  // From the bottom up, and with a gap after each row.
  for (int y = kHeight - 1; y >= 0; --y) {
    for (int i = 3 * y * kWidth; i < 3 * (y + 1) * kWidth; i += 3)
      bgra.insert(bgra.end(), {rgb[i + 2], rgb[i + 1], rgb[i], 255});
    bgra.push_back(0);
  }
  constexpr int kStride = 4 * kWidth + 1;
  const Strings found = outcomes(
      read(open(), {pixels(CRNN_RGB, rgb.data(), kWidth, kHeight),
                    pixels(CRNN_BGRA, &bgra[(kHeight - 1) * kStride], kWidth, kHeight, -kStride),
                    pixels(CRNN_BGR, rgb.data(), kWidth, kHeight)}));
  EXPECT_EQ(found[0], found[1]);
  EXPECT_NE(found[0], found[2]);
}

TEST(Api, ManyThreadsGetWhatEachLineGetsAlone) {
  const auto bytes = noise(40 * 400);
  std::vector<crnn_image> images;
  for (int width = 1; width < 400; width += 23)
    images.push_back(pixels(CRNN_GREY, bytes.data(), width, 40));
  const std::string file = content_of(kLine);
  images.push_back(encoded(file));
  for (const int precision : {CRNN_FP32, CRNN_INT8}) {
    Strings alone;
    const Reader single = open(1, precision);
    for (const crnn_image& image : images) alone.push_back(outcomes(read(single, {image})).front());
    const Reader shared = open(3, precision);
    std::vector<std::jthread> callers(4);
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        EXPECT_EQ(outcomes(read(shared, images)), alone);
        EXPECT_EQ(outcomes(read(shared, {images.back()})).front(), alone.back());
        EXPECT_EQ(crnn_open(nullptr, nullptr, nullptr), CRNN_BAD_ARGUMENT);
      });
    }
  }
}

TEST(Api, ACallUsesItsThreadsAndLeavesNone) {
  const auto running = [] { return std::distance(fs::directory_iterator("/proc/self/task"), {}); };
  const auto bytes = noise(40 * 2000);
  for (const int threads : {1, 3}) {
    const Reader reader = open(threads);
    std::atomic<bool> done = false;
    std::ptrdiff_t most = 0;
    std::jthread watcher([&] {
      while (!done) most = std::max(most, running());
    });
    const std::ptrdiff_t before = running();
    read(reader, std::vector(60, pixels(CRNN_GREY, bytes.data(), 2000, 40)));
    done = true;
    watcher.join();
    // A thread that has been joined can stay in the list for a moment.
    EXPECT_GE(most - before, threads - 1);
    EXPECT_LE(most - before, 2 * (threads - 1));
  }
}

TEST(Api, ADecoderGivesAlternativesAndLogsThroughTheCallback) {
  Strings warnings;
  crnn_options options;
  crnn_options_init(&options, sizeof options);
  options.log = [](int, const char* message, void* list) {
    static_cast<Strings*>(list)->emplace_back(message);
  };
  options.log_data = &warnings;
  crnn_reader* opened = nullptr;
  ASSERT_EQ(crnn_open(kModel, &options, &opened), CRNN_OK);
  const Reader reader(opened, crnn_close);
  crnn_decoder_options decoding;
  crnn_decoder_options_init(&decoding, sizeof decoding);
  decoding.n_best = 3;
  decoding.block = "§";
  crnn_decoder* decoder = nullptr;
  ASSERT_EQ(crnn_decoder_open(opened, &decoding, &decoder), CRNN_OK);
  EXPECT_EQ(warnings, Strings{"block: '§' (U+00A7) is not in the charset"});
  const Results results = read(reader, {pixels(CRNN_PATH, kLine, 0, 0)}, decoder);
  const crnn_line& line = *crnn_results_line(results.get(), 0);
  ASSERT_EQ(line.alternative_count, 3);
  EXPECT_STREQ(line.alternatives[0].text, line.text);
  EXPECT_GT(line.alternatives[1].score, line.alternatives[2].score);
  crnn_decoder_close(decoder);

  decoding.lm = "missing.arpa";
  EXPECT_EQ(crnn_decoder_open(opened, &decoding, &decoder), CRNN_BAD_INPUT);
  decoding.lm_weight = NAN;
  EXPECT_EQ(crnn_decoder_open(opened, &decoding, &decoder), CRNN_BAD_ARGUMENT);
  EXPECT_EQ(decoder, nullptr);
}

TEST(Api, NullArgumentsAreRefused) {
  const Reader reader = open();
  crnn_reader* other = reader.get();
  crnn_decoder* decoder = nullptr;
  crnn_results* results = nullptr;
  const crnn_options unset{};
  const crnn_image image{};
  for (const crnn_status status :
       {crnn_open(nullptr, nullptr, &other), crnn_open(kModel, nullptr, nullptr),
        crnn_open(kModel, &unset, &other), crnn_open_memory(nullptr, 9, nullptr, &other),
        crnn_decoder_open(nullptr, nullptr, &decoder),
        crnn_decoder_open(reader.get(), nullptr, nullptr),
        crnn_read(nullptr, nullptr, &image, 1, &results),
        crnn_read(reader.get(), nullptr, nullptr, 1, &results),
        crnn_read(reader.get(), nullptr, &image, 1, nullptr)}) {
    EXPECT_EQ(status, CRNN_BAD_ARGUMENT);
  }
  EXPECT_TRUE(other == nullptr && crnn_results_line(nullptr, 0) == nullptr &&
              *crnn_charset(nullptr) == 0);
  crnn_options_init(nullptr, 8);
  crnn_decoder_options_init(nullptr, 8);
  crnn_close(nullptr);
  crnn_decoder_close(nullptr);
  crnn_results_free(nullptr);
  EXPECT_EQ(outcomes(read(reader, {})), Strings());
}

TEST(Api, ABadImageFailsOnlyItsOwnLine) {
  const auto bytes = noise(100);
  const Strings found = outcomes(read(open(2), {{},
                                                pixels(9, bytes.data(), 5, 5),
                                                pixels(CRNN_GREY, bytes.data(), -5, 5),
                                                pixels(CRNN_RGB, bytes.data(), 5, 5, 14),
                                                pixels(CRNN_GREY, bytes.data(), 1 << 30, 1 << 30),
                                                pixels(CRNN_PATH, "missing.png", 0, 0),
                                                pixels(CRNN_GREY, bytes.data(), 1, 1)}));
  const Strings causes = {
      "image 0: its data is null",  "not a format", "-5x5", "stride", "over the limit",
      "missing.png: cannot be read"};
  for (std::size_t i = 0; i < causes.size(); ++i)
    EXPECT_NE(found[i].find(causes[i]), std::string::npos) << found[i];
  EXPECT_FALSE(found.back().starts_with("error"));
}

TEST(Api, ACutModelIsRefused) {
  for (const char* file : {kModel, FIXTURES "/format-3/model.safetensors",
                           FIXTURES "/../fuzz/pth_seeds/views_zip.pth"}) {
    const std::string whole = content_of(file);
    ASSERT_FALSE(whole.empty()) << file;
    for (std::size_t size = 1; size < whole.size(); size += 1 + size / 16) {
      const std::vector<char> cut(whole.data(), whole.data() + size);  // No byte lies beyond it.
      crnn_reader* reader = nullptr;
      ASSERT_EQ(crnn_open_memory(cut.data(), size, nullptr, &reader), CRNN_BAD_INPUT);
      ASSERT_TRUE(std::string(crnn_last_error()).starts_with("the model in memory: "))
          << crnn_last_error();
    }
  }
}

TEST(Api, ACutOrDamagedImageIsRefusedOrReadInSilence) {
  const Reader reader = open(2);
  testing::internal::CaptureStderr();
  int formats = 0;
  for (const auto& file : fs::directory_iterator(FIXTURES "/../fuzz/image_seeds")) {
    const std::string whole = content_of(file);
    EXPECT_FALSE(outcomes(read(reader, {encoded(whole)})).front().starts_with("error")) << file;
    EXPECT_TRUE(outcomes(read(reader, {encoded({whole.data(), whole.size() / 2})}))
                    .front()
                    .starts_with("error"))
        << file;
    std::vector<std::vector<char>> copies;
    for (std::size_t size = 1; size < whole.size(); size += 1 + size / 24) {
      copies.emplace_back(whole.data(), whole.data() + size);
      copies.emplace_back(whole.begin(), whole.end())[size] ^= 0x11;
    }
    std::vector<crnn_image> images;
    images.reserve(copies.size());
    for (const auto& copy : copies) images.push_back(encoded({copy.data(), copy.size()}));
    EXPECT_EQ(outcomes(read(reader, images)).size(), images.size());
    ++formats;
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_GE(formats, 8);
}

TEST(Api, ReadsAPageAlikeOnAnyNumberOfThreads) {
  crnn_reader* reader = nullptr;
  crnn_finder* finder = nullptr;
  ASSERT_EQ(crnn_open("base", nullptr, &reader), CRNN_OK);
  EXPECT_EQ(crnn_finder_open(kModel, CRNN_ORDER_AUTO, nullptr, &finder), CRNN_BAD_INPUT);
  ASSERT_EQ(crnn_finder_open("base", CRNN_ORDER_AUTO, nullptr, &finder), CRNN_OK);
  std::ostringstream bytes;
  bytes << std::ifstream(FIXTURES "/corrections-1/scans/scan.png").rdbuf();
  const crnn_image image{CRNN_ENCODED, bytes.view().data(), bytes.view().size(), 0, 0, 0};
  crnn_document* document = nullptr;
  ASSERT_EQ(crnn_document_open(&image, &document), CRNN_OK);
  EXPECT_EQ(crnn_document_pages(document), 1);
  const auto read_page = [&] {
    crnn_page* page = nullptr;
    EXPECT_EQ(crnn_read_page(reader, nullptr, finder, document, 1, &page), CRNN_BAD_INPUT);
    ASSERT_EQ(crnn_read_page(reader, nullptr, finder, document, 0, &page), CRNN_OK);
    const crnn_page_line* line = crnn_page_line_at(page, 2);
    ASSERT_NE(line, nullptr);
    EXPECT_STREQ(line->text, "when an old book");
    EXPECT_NEAR(line->baseline[0].y, 142, 3);
    EXPECT_STREQ(line->words[line->word_count - 1].text, "book");
    EXPECT_EQ(crnn_page_line_at(page, 3), nullptr);
    const std::filesystem::path file = std::filesystem::path(testing::TempDir()) /
                                       ("crnn-" + std::to_string(gettid())) / "page.txt";
    std::filesystem::create_directories(file.parent_path());
    EXPECT_EQ(crnn_save_pages(&page, 1, file.c_str(), "word", nullptr), CRNN_BAD_INPUT);
    EXPECT_EQ(crnn_save_pages(&page, 1, file.c_str(), nullptr, nullptr), CRNN_OK);
    std::ostringstream saved;
    saved << std::ifstream(file).rdbuf();
    EXPECT_EQ(saved.str(), crnn_page_info_of(page)->text + std::string("\n"));
    std::filesystem::remove_all(file.parent_path());
    crnn_page_free(page);
  };
  {
    const std::jthread other(read_page);
    read_page();
  }
  crnn_document_close(document);
  crnn_finder_close(finder);
  crnn_close(reader);
}

}  // namespace
}  // namespace crnn::model
