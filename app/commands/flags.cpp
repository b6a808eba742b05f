#include "app/commands/flags.h"

#include <set>
#include <sstream>

#include <CLI/CLI.hpp>

#include "app/commands/completion.h"
#include "app/config/native.h"
#include "data/base/input_error.h"

namespace crnn::app {
namespace {

template <typename Enum, typename Target>
void add_choice(CLI::App& app, const std::string& name, Target& target, const std::string& help) {
  constexpr auto kNames = enum_names(Enum{});
  app.add_option_function<std::string>(
         name, [&target](const std::string& value) { target = *data::enum_named<Enum>(value); },
         help)
      ->check(CLI::IsMember(std::vector<std::string>(kNames.begin(), kNames.end())));
}

void add_model(CLI::App& app, model::ModelRequest& model) {
  app.add_option("MODEL", model.name,
                 "A .safetensors or .pth file, or a built-in such as cyrillic_g2")
      ->required();
  app.add_option("--charset", model.charset,
                 "For a .pth: a built-in's name, or a file (the characters, opt.txt, model YAML)");
  app.add_option("--height", model.height, "For a .pth: the height that it was trained at");
}

void add_compute(CLI::App& app, ComputeConfig& compute, int& batch_size) {
  app.add_option("--device", compute.device, "auto, cpu, cuda or cuda:N");
  app.add_option_function<std::string>(
         "--precision",
         [&compute](const std::string& value) {
           compute.precision = data::enum_named<model::Precision>(value);
         },
         "Of the convolutions; auto is fp32")
      ->check(CLI::IsMember({"auto", "fp32", "bf16", "fp16"}));
  app.add_option("--threads", compute.threads, "CPU threads")->check(CLI::Range(1, 1024));
  app.add_option("--batch-size", batch_size, "Lines for each batch")->check(CLI::Range(1, 65'536));
}

void add_decoding(CLI::App& parent, model::DecodeOptions& decode) {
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
  app.add_option("--allow", decode.allow, "The only characters that may be read");
  app.add_option("--block", decode.block, "Characters that may not be read");
}

void add_options(CLI::App& app, TrainCommand& command) {
  app.description("Train or fine-tune a model");
  app.footer("Example:\n  crnn train data.train=lines/ train.minutes=5");
  app.add_option("CONFIG", command.config, "A native or EasyOCR config, then KEY=VALUE overrides");
  app.add_flag("--resume", command.resume, "Go on with the run in the output folder");
  app.add_flag("--print-config", command.print_config, "Print every key as native YAML, and stop");
}

void add_options(CLI::App& app, PredictCommand& command) {
  app.description("Read line images");
  app.footer("Example:\n  crnn predict runs/lines/best.safetensors scans/ --format jsonl");
  add_model(app, command.model);
  app.add_option("INPUT", command.inputs, "Images, folders, or - for a list on standard input")
      ->required();
  add_choice<OutputFormat>(app, "--format", command.format, "The default is tsv");
  CLI::Option* output = app.add_option("-o,--output", command.output, "Write to this file");
  app.add_flag("--resume", command.resume, "Go on after the file's last record")->needs(output);
  app.add_option("--n-best", command.decode.n_best, "Add the best few texts to the jsonl output")
      ->check(CLI::Range(1, 1000));
  add_decoding(app, command.decode);
  app.add_flag("--logits", command.logits, "Add every frame's logits to the jsonl output");
  add_compute(app, command.compute, command.batch_size);
}

void add_options(CLI::App& app, EvalCommand& command) {
  app.description("Score a model on labelled lines");
  app.footer("Example:\n  crnn eval runs/lines/best.safetensors lines/val --json");
  add_model(app, command.model);
  app.add_option("DATA", command.data, "A folder of labelled lines, or a label table")->required();
  app.add_flag("--json", command.json, "Print JSON");
  app.add_option("--layout", command.layout, "As data.layout, for data that cannot be detected");
  app.add_option("--encoding", command.encoding, "Of label files that are not UTF-8");
  app.add_option("--csv-quoting", command.csv_quoting,
                 "Whether quotes in labels.csv are CSV syntax");
  add_compute(app, command.compute, command.batch_size);
  app.add_option("--report", command.report, "Write an HTML page of the errors");
  add_decoding(app, command.decode);
}

void add_options(CLI::App& app, LmCommand& command) {
  app.description("Build a character n-gram model, for --lm");
  app.footer("Example:\n  crnn lm runs/lines/best.safetensors lines/train --out text.arpa");
  add_model(app, command.model);
  app.add_option("TEXT", command.inputs, "Text files, or folders of labelled lines")->required();
  app.add_option("--out", command.out, "The ARPA file to write")->required();
  app.add_option("--order", command.order, "The longest n-gram")
      ->capture_default_str()
      ->check(CLI::Range(1, 12));
  app.add_option("--encoding", command.encoding, "Of files that are not UTF-8");
}

void add_options(CLI::App& app, DoctorCommand& command) {
  app.description("Check the build, the driver and each card");
  app.footer("Example:\n  crnn doctor --json");
  app.add_flag("--json", command.json, "Print JSON");
}

void add_options(CLI::App& app, InfoCommand& command) {
  app.description("Describe a model");
  app.footer("Example:\n  crnn info runs/lines/best.safetensors");
  add_model(app, command.model);
  app.add_flag("--json", command.json, "Print JSON");
}

void add_options(CLI::App& app, ExportCommand& command) {
  app.description("Write a model for easyocr.Reader or ONNX Runtime");
  app.footer("Example:\n  crnn export runs/lines/best.safetensors --to onnx --out deploy/");
  add_model(app, command.model);
  app.add_option("--to", command.to, "The target")
      ->required()
      ->check(CLI::IsMember({"easyocr", "onnx"}));
  app.add_option("--out", command.out, "The folder to write to")->required();
  app.add_option("--name", command.name, "The files' name")->capture_default_str();
}

void add_options(CLI::App& app, SynthCommand& command) {
  app.description("Render labelled lines from fonts and text");
  app.footer("Example:\n  crnn synth synth.text=words.txt synth.fonts=fonts/ --out lines/");
  app.add_option("CONFIG", command.config, "A config, then KEY=VALUE overrides");
  app.add_option("--out", command.out, "A new folder")->required();
}

void add_options(CLI::App& app, CheckCommand& command) {
  app.description("Find what is wrong with labelled lines");
  app.footer("Example:\n  crnn check lines/train data.val=lines/val --picture batch.png");
  app.add_option("INPUT", command.input, "Data or a config, then KEY=VALUE overrides")->required();
  CLI::Option* json = app.add_flag("--json", command.json, "Print JSON");
  app.add_flag("--list", command.list, "Print each usable sample's image and label")
      ->excludes(json);
  app.add_option("--picture", command.picture, "Write a PNG of a batch as the network sees it");
}

std::vector<CommandWords> words_of(CLI::App& app) {
  const auto all = [](const CLI::App*) { return true; };
  std::vector<CommandWords> commands;
  for (const CLI::App* command : app.get_subcommands(all)) {
    std::vector<const CLI::App*> parts = command->get_subcommands(all);  // Its groups of options.
    parts.push_back(command);
    std::set<std::string> words;
    for (const CLI::App* part : parts) {
      for (const CLI::Option* option : part->get_options()) {
        for (const std::string& name : option->get_lnames()) words.insert("--" + name);
        if (option->get_description().find("KEY=VALUE") == std::string::npos) continue;
        for (const std::string& key : config_keys()) words.insert(key + "=");
      }
    }
    commands.push_back({command->get_name(), {words.begin(), words.end()}});
  }
  return commands;
}

template <typename Arguments>
void add_command(CLI::App& app, const char* name, Command& chosen) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& subcommand = *app.add_subcommand(name);
  add_options(subcommand, *arguments);
  subcommand.callback([arguments, &chosen] { chosen = *arguments; });
}

}  // namespace

Command parse_command_line(int argc, const char* const* argv) {
  CLI::App app("Train, fine-tune and run text-line OCR models", "crnn");
  app.set_version_flag("--version", "crnn " CRNN_VERSION);
  app.footer("Example:\n  crnn train data.train=lines/ train.minutes=5");
  app.require_subcommand(0, 1);
  Command chosen;
  add_command<TrainCommand>(app, "train", chosen);
  add_command<PredictCommand>(app, "predict", chosen);
  add_command<EvalCommand>(app, "eval", chosen);
  add_command<LmCommand>(app, "lm", chosen);
  add_command<DoctorCommand>(app, "doctor", chosen);
  add_command<InfoCommand>(app, "info", chosen);
  add_command<ExportCommand>(app, "export", chosen);
  add_command<SynthCommand>(app, "synth", chosen);
  add_command<CheckCommand>(app, "check", chosen);
  app.add_subcommand("completion", "Print a script that makes Bash complete these commands")
      ->footer("Example:\n  source <(crnn completion)")
      ->callback([&] { chosen = PrintCommand{bash_completion(words_of(app))}; });
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    return PrintCommand{text.str()};
  } catch (const CLI::ParseError& error) {
    const auto started = app.get_subcommands();
    throw InputError(
        error.what(),
        "see crnn " + (started.empty() ? "" : started[0]->get_name() + " ") + "--help");
  }
  if (app.get_subcommands().empty()) throw InputError("no command was given", "see crnn --help");
  return chosen;
}

}  // namespace crnn::app
