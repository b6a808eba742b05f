// Any bytes, as a config of either dialect or as an opt.txt, must give an InputError or a Config.

#include "app/config/easyocr_config.h"
#include "app/config/native.h"
#include "data/system/input_error.h"
#include "data/text/text_file.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const std::string source : {"opt.txt", "config.yaml"}) {
    try {
      const std::string text =
          crnn::data::decode_text({reinterpret_cast<const char*>(data), size}, "auto", source);
      if (crnn::model::is_easyocr_config(text)) {
        crnn::app::config_from_easyocr(crnn::model::parse_easyocr_options(text, source, {}).back(),
                                       source);
      } else if (text.find("file") == std::string::npos) {  // That key would open what it names.
        crnn::app::Config config;
        crnn::app::apply_yaml(config, text, source);
      }
    } catch (const crnn::InputError&) {
      continue;
    }
  }
  return 0;
}
