#include "app/cli/shared_flags.h"

#include "app/cli/log.h"
#include "data/system/input_error.h"

namespace crnn::app {

void add_model_flags(CLI::App& app, model::ModelRequest& model) {
  app.add_option(
         "MODEL", model.name,
         "A .safetensors or .pth file, `base`, or a built-in of EasyOCR such as cyrillic_g2")
      ->required();
  app.add_option("--charset", model.charset,
                 "For a .pth: a built-in's name, or a file (the characters, opt.txt, model YAML)");
  app.add_option("--height", model.height, "For a .pth: the height that it was trained at");
}

void add_listing_flags(CLI::App& app, data::ListingOptions& listing) {
  listing.log = program_log();
  app.add_option("--layout", listing.layout, "As data.layout, for data that cannot be detected");
  app.add_option("--encoding", listing.encoding, "Of label files that are not UTF-8");
  app.add_option("--csv-quoting", listing.csv_quoting,
                 "Whether quotes in labels.csv are CSV syntax");
  app.add_option("--label-column", listing.label_column, "As data.label_column");
  app.add_option("--text-index", listing.text_index, "As data.text_index");
  app.add_option("--corrections", listing.corrections, "As data.corrections");
}

void add_compute_flags(CLI::App& app, ReadingFlags& reading) {
  model::ComputeOptions& compute = reading.compute;
  app.add_option("--device", compute.device, "auto, cpu, cuda or cuda:N");
  app.add_option_function<std::string>(
         "--precision",
         [&reading](const std::string& value) {
           reading.compute.precision = data::enum_named<model::Precision>(value);
           if (value != "auto") reading.int8 = value == "int8";
           if (value != "int8") return;
           // --device is declared first, so it has been read by now.
           if (reading.compute.device.starts_with("cuda")) {
             throw InputError("int8 is for the CPU", "on a GPU, use --precision bf16 or fp16");
           }
           if (reading.compute.device == "auto") reading.compute.device = "cpu";
         },
         "auto is fp32, or on a CPU int8 for a model that was exported so")
      ->check(CLI::IsMember({"auto", "fp32", "int8", "bf16", "fp16"}));
  app.add_option("--threads", compute.threads, "CPU threads")->check(CLI::Range(1, 1024));
  app.add_option("--batch-size", reading.batch_size, "Lines for each batch")
      ->check(CLI::Range(1, 65'536));
}

CLI::Option* add_line_origin_flag(CLI::App& app, model::LineOrigin& origin) {
  return app
      .add_option_function<std::string>(
          "--lines",
          [&origin](const std::string& name) {
            origin = name == "found" ? model::LineOrigin::found : model::LineOrigin::given;
          },
          "Whether a page with ALTO or PAGE is read by the lines given there, or by those found")
      ->check(CLI::IsMember({"given", "found"}))
      ->default_str(origin == model::LineOrigin::found ? "found" : "given");
}

void add_finder_flags(CLI::App& app, FinderFlags& finding) {
  app.add_option("--finder", finding.finder,
                 "The model that finds lines, from crnn train task=lines")
      ->capture_default_str();
  app.add_option_function<std::string>(
         "--order",
         [&finding](const std::string& name) {
           model::ReadingOrder& order = finding.options.order;
           order = data::enum_named<model::ReadingOrder>(name).value_or(order);
         },
         "Whether found lines are read row by row or down each column")
      ->check(CLI::IsMember({"auto", "rows", "columns"}))
      ->default_str("auto");
  app.add_flag("--upright", finding.options.upright, "The pages are upright, so turn none of them");
}

void add_decoding_flags(CLI::App& parent, model::DecodeOptions& decode) {
  // CLI11's own ranges let a NaN through.
  const CLI::Validator modest(
      [](const std::string& text) {
        return std::abs(std::strtod(text.c_str(), nullptr)) <= 100 ? "" : "must be within 100 of 0";
      },
      "");
  CLI::App& app = *parent.add_option_group("Decoding");
  app.add_option("--beam", decode.beam, "Search with this many prefixes, not greedily")
      ->check(CLI::Range(1, 10'000));
  CLI::Option* lm = app.add_option("--lm", decode.lm, "A character n-gram model from crnn lm");
  app.add_option("--lm-weight", decode.lm_weight, "Of its log probability")
      ->capture_default_str()
      ->check(modest)
      ->needs(lm);
  app.add_option("--lm-bonus", decode.lm_bonus, "Added for each character, against dropping some")
      ->capture_default_str()
      ->check(modest)
      ->needs(lm);
  app.add_option("--words", decode.words, "A file of the only words that may be read");
  // CLI11 leaves an optional unset if its value is empty, as when a shell variable is missing.
  const auto add_limit = [&app](const char* flag, std::optional<std::string>& limit,
                                const char* help) {
    return app.add_option_function<std::string>(
        flag, [&limit](const std::string& value) { limit = value; }, help);
  };
  add_limit("--lang", decode.lang, "Only the letters of these languages, such as fr,de");
  add_limit("--allow", decode.allow,
            "The only characters that may be read; {latin} is a preset, and {A-Z} a range");
  app.add_option("--block", decode.block, "Characters that may not be read");
  add_limit("--pattern", decode.pattern, "A regular expression that each whole line must match");
}

}  // namespace crnn::app
