#include "model/easyocr/export.h"

#include "data/system/file.h"
#include "model/easyocr/builtin_models.h"
#include "tests/model/pth/helpers.h"

namespace crnn::model {
namespace {

bool contains(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

class ExportEasyocr : public testing::Test {
 protected:
  void SetUp() override {
    model.spec.architecture = {.channels = 8, .hidden = 2, .classes = 3};
    model.spec.charset = data::Charset(U"ab");
    model.spec.preprocessing.height = 64;
    model.weights = zero_weights(model.spec.architecture);
  }

  std::string usage() const { return export_easyocr(model, folder, "my-model_2").usage; }
  std::string yaml() const { return export_easyocr(model, folder, "my-model_2").yaml; }

  std::filesystem::path folder = "deploy";
  Model model;
};

TEST_F(ExportEasyocr, RefusesNamesThatReaderCannotUse) {
  for (const char* name : {"", "../up", "a.b", "a b", "a\"b", "_io", "standard", "generation2",
                           "cyrillic_g2", "latin_g1", "arabic", "telugu", "json", "abc", "torch"}) {
    EXPECT_TRUE(refuses([&] { export_easyocr(model, folder, name); }, "--name")) << name;
  }
}

TEST_F(ExportEasyocr, GivesOnlyTheCaveatsThatApply) {
  EXPECT_FALSE(contains(usage(), "\n#"));
  EXPECT_FALSE(contains(usage(), "reading_order"));
  model.spec.text.direction = data::Direction::rtl;
  model.spec.preprocessing = {32, 3, data::ResizeFilter::bicubic, 100, data::Padding::stretch, 0.5};
  for (const char* part : {"reading_order", "sets it to 32", "colour", "100x32", "pale"}) {
    EXPECT_TRUE(contains(usage(), part)) << part;
  }
  EXPECT_FALSE(contains(yaml(), "pad_to_width"));
}

TEST_F(ExportEasyocr, KeepsThePaddingOfEasyocrsTrainer) {
  model.spec.preprocessing.padding = data::Padding::max_width;
  model.spec.preprocessing.max_width = 600;
  EXPECT_TRUE(contains(usage(), "wider than 600"));
  EXPECT_TRUE(contains(yaml(), "\n  pad_to_width: 600 "));
}

TEST_F(ExportEasyocr, SpellsAFolderThatIsNotUtf8AsPythonDoes) {
  EXPECT_TRUE(contains(export_easyocr(model, folder / "caf\xe9", "m").usage, "/caf\\udce9\""));
}

TEST(BuiltinModels, AreFoundByNameAndOnlyByTheirOwnContent) {
  EXPECT_EQ(data::Charset(data::from_utf8(builtin_by_name("cyrillic_g2")->characters)).classes(),
            208);
  EXPECT_EQ(builtin_by_name("telugu_g2")->filename, "telugu.pth");
  EXPECT_EQ(builtin_by_name("cyrillic"), nullptr);
  EXPECT_EQ(md5_of("abc"), "900150983cd24fb0d6963f7d28e17f72");  // From RFC 1321.
  EXPECT_EQ(builtin_by_content("abc"), nullptr);
}

TEST(BuiltinModels, FolderFollowsReadersVariables) {
  const auto check_folders = [] {
    setenv("HOME", "/home/user", 1);
    setenv("EASYOCR_MODULE_PATH", "", 1);
    unsetenv("MODULE_PATH");
    std::string found = easyocr_model_folder().string();
    for (const char* variable : {"MODULE_PATH", "EASYOCR_MODULE_PATH"}) {
      setenv(variable, variable, 1);
      found += " " + easyocr_model_folder().string();
    }
    std::fputs(found.c_str(), stderr);
    std::_Exit(0);
  };
  // In a child process, to leave this one's environment alone.
  EXPECT_EXIT(check_folders(), testing::ExitedWithCode(0),
              "^/home/user/.EasyOCR/model MODULE_PATH/model EASYOCR_MODULE_PATH/model$");
}

}  // namespace
}  // namespace crnn::model
