#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/commands/commands.h"
#include "app/commands/shared_flags.h"
#include "app/library_host.h"
#include "app/pages/page_stream.h"
#include "data/base/file.h"
#include "data/base/input_error.h"
#include "data/image/encode.h"
#include "data/page/transcription.h"
#include "data/text/text_file.h"
#include "model/base/base_model.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

struct LinesCommand {
  std::vector<std::string> inputs;
  fs::path out;
  model::ModelRequest model{std::string(model::kBaseModelName)};
  std::string encoding = "auto";
  ReadingConfig reading;
};

void add_flags(CLI::App& app, LinesCommand& command) {
  app.description("Cut pages into line images, with labels where the pages have text");
  app.footer("Example:\n  crnn lines pages/ --out cut/");
  app.add_option("PAGES", command.inputs, "Images, PDF, ALTO or PAGE files, or folders of them")
      ->required();
  app.add_option("--out", command.out, "A new or empty folder")->required();
  app.add_option("--model", command.model.name, "Matches lines to a page's NAME.txt or NAME.gt.txt")
      ->capture_default_str();
  app.add_option("--encoding", command.encoding, "Of such texts, if they are not UTF-8");
  add_compute_flags(app, command.reading);
}

class LineFolder {
 public:
  /// Labels of other lines must not end up beside these, nor corrected ones be replaced.
  explicit LineFolder(fs::path folder) : folder_(std::move(folder)) {
    if (std::error_code error; fs::exists(folder_, error) && !fs::is_empty(folder_, error)) {
      throw InputError(folder_.string() + ": this is not empty", "give --out a new folder");
    }
    data::create_folder(folder_);
  }

  void add(const std::string& name, const data::Image& crop, TextView label) {
    data::write_file_atomically(folder_ / (name + ".png"), data::encode_png(crop));
    ++lines_;
    if (data::trim(label).empty()) return;
    data::write_file_atomically(folder_ / (name + ".gt.txt"), data::to_utf8(label) + '\n');
    ++labelled_;
  }

  /// Such a line goes into a hidden folder, which training passes over.
  void add_unsure(const std::string& name, const data::Image& crop, const std::string& reading,
                  const data::Passage& passage) {
    const fs::path file = fs::path(".unsure") / (name + ".png");
    data::create_folder(folder_ / file.parent_path());
    data::write_file_atomically(folder_ / file, data::encode_png(crop));
    unsure_ += fmt::format("{}\t{}\t{}\t{}\n", data::tsv_cell(name + ".png"), passage.doubt,
                           data::tsv_cell(reading), data::tsv_cell(data::to_utf8(passage.text)));
    ++unsure_lines_;
  }

  void finish() const {
    spdlog::info("wrote {} lines to {}, {} with labels", lines_, folder_.string(), labelled_);
    if (unsure_.empty()) return;
    const fs::path list = folder_ / ".unsure/unsure.tsv";
    data::write_file_atomically(list, "file\tdoubt\treading\tpassage\n" + unsure_);
    spdlog::warn("{} more could not be matched surely to the text; {} lists them", unsure_lines_,
                 list.string());
  }

 private:
  fs::path folder_;
  std::size_t lines_ = 0;
  std::size_t labelled_ = 0;
  std::size_t unsure_lines_ = 0;
  std::string unsure_;
};

/// One text for each page. Throws InputError.
std::vector<Text> transcriptions_of(const data::Document& document, const std::string& file,
                                    const std::string& encoding) {
  constexpr std::size_t kMaxCharacters = 100'000;
  const std::string whole = data::read_text_file(file, encoding);
  std::vector<Text> texts;
  for (const std::string_view page : data::split(whole, '\f')) {
    texts.push_back(data::normalize(data::from_utf8(page), data::Normalization::nfc));
  }
  if (texts.size() > 1 && data::trim(texts.back()).empty() && texts.size() > document.pages)
    texts.pop_back();
  if (texts.size() != document.pages) {
    texts = {data::normalize(data::from_utf8(whole), data::Normalization::nfc)};
  }
  if (std::ranges::max(texts, {}, &Text::size).size() <= kMaxCharacters) return texts;
  throw InputError(
      fmt::format("{}: a page's text would have over {} characters", file, kMaxCharacters),
      "put a form feed between its pages");
}

void write_lines(const ReadPage& read, const data::Document& document, const std::string& stem,
                 const std::vector<Text>& transcriptions, LineFolder& folder) {
  const std::vector<data::Page::Line>& lines = read.page.lines;
  std::vector<data::Passage> passages(lines.size());
  if (!transcriptions.empty()) {
    std::vector<Text> readings;
    readings.reserve(lines.size());
    for (const data::Page::Line& line : lines) {
      readings.push_back(data::normalize(data::from_utf8(line.text), data::Normalization::nfc));
    }
    passages = data::align_transcription(readings,
                                         transcriptions[(read.number - 1) % transcriptions.size()]);
  } else if (document.is_xml()) {
    const data::Page given = data::read_xml_page(document);
    for (std::size_t i = 0; i < std::min(lines.size(), given.lines.size()); ++i) {
      passages[i].text = data::trim(data::from_utf8(given.lines[i].text));
    }
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (read.crops[i].samples.empty()) continue;
    const std::string page = document.pages > 1 ? fmt::format("_{:04}", read.number) : "";
    const std::string name = fmt::format("{}{}_{:03}", stem, page, i + 1);
    if (passages[i].doubt == nullptr) {
      folder.add(name, read.crops[i], passages[i].text);
    } else {
      folder.add_unsure(name, read.crops[i], lines[i].text, passages[i]);
    }
  }
}

int run(const LinesCommand& command) {
  ensure_program_for(command.reading.compute);
  data::check_encoding(command.encoding);
  const model::Model model = model::open_readable_model(command.model, library_host());
  const Compute compute = start_compute(command.reading.compute);
  const model::Reader reader =
      open_reader(model, compute, {.batch_size = command.reading.batch_size}, command.reading);

  std::vector<data::Document> documents = list_documents(command.inputs, /*pages=*/true);
  const std::vector<std::string> stems = distinct_stems(documents);
  std::vector<const data::Document*> all;
  all.reserve(documents.size());
  for (const data::Document& document : documents) all.push_back(&document);
  PageStream pages(all, reader, LineOrigin::given, compute.threads);
  LineFolder folder(command.out);
  std::size_t failures = 0;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    std::vector<Text> transcriptions;
    const std::string error = pages.read_next([&](const ReadPage& read) {
      if (const auto file = find_transcription(documents[i]); file && read.number == 1) {
        transcriptions = transcriptions_of(documents[i], *file, command.encoding);
      }
      const auto has_text = [](const data::Page::Line& line) {
        return !data::strip(line.text).empty();
      };
      if (documents[i].is_xml() &&
          std::ranges::any_of(data::read_xml_page(documents[i]).lines, has_text)) {
        transcriptions.clear();
      }
      write_lines(read, documents[i], stems[i], transcriptions, folder);
    });
    failures += error.empty() ? 0 : 1;
  }
  folder.finish();
  if (failures == 0) return 0;
  spdlog::error("{} input(s) could not be read", failures);
  return 1;
}

}  // namespace

Action declare_lines(CLI::App& app) {
  return declare<LinesCommand>(app);
}

}  // namespace crnn::app
