#include "data/sources/unsupported.h"

#include <fmt/format.h>

#include "data/system/file.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

constexpr const char* kFromDatasets = R"(write its rows out as files, in Python:
    import datasets, pathlib
    pathlib.Path("lines").mkdir()
    for i, row in enumerate(datasets.load_dataset("FOLDER", split="train")):
        row["image"].save(f"lines/{i}.png")
        pathlib.Path(f"lines/{i}.gt.txt").write_text(row["text"], encoding="utf-8"))";
constexpr const char* kFromMetadata =
    "convert it in Python: pandas.read_parquet(FILE).to_csv('metadata.csv', index=False)";
constexpr const char* kFromLines = "give the images and the labels that it was made from";

bool holds_detection_boxes(const std::string& head) {
  std::string_view rest = head;
  const std::string_view row = take_line(rest);
  return row.find("\t[{") != std::string_view::npos &&
         row.find("\"points\"") != std::string_view::npos;
}

}  // namespace

std::optional<InputError> refusal_of_format(const std::filesystem::path& file) {
  const std::string name = file.filename().string();
  const auto is = [&](auto... extensions) { return has_extension(name, {extensions...}); };
  const auto refusal = [&](const char* cause, const char* remedy) {
    return InputError(fmt::format("{}: {}", file.string(), cause), remedy);
  };
  const bool is_table = is(".csv", ".tsv", ".txt") && !is(".gt.txt");
  const std::string head = is_table ? read_head(file) : "";

  if (is(".parquet")) {
    return refusal("Parquet is not read",
                   name == "metadata.parquet" ? kFromMetadata : kFromDatasets);
  }
  if (is(".arrow")) return refusal("Arrow is not read", kFromDatasets);
  if (is(".xlsx", ".xls", ".ods") || head.starts_with("PK\3\4") ||
      head.starts_with("\xD0\xCF\x11\xE0")) {
    return refusal("a spreadsheet's workbook is not read", "save its sheet as CSV UTF-8");
  }
  if (is(".zip", ".tar", ".tgz", ".gz", ".7z", ".rar")) {
    return refusal("an archive is not read", "unpack it, and give the folder");
  }
  if (is(".tfrecord", ".tfrecords")) return refusal("TFRecord is not read", kFromLines);
  if (is(".h5", ".hdf5")) return refusal("HDF5 is not read", kFromLines);
  if (is(".box", ".lstmf"))
    return refusal("Tesseract's box and lstmf files are not read", kFromLines);
  if (is(".pdf")) {
    return refusal("a PDF holds pages, and this needs lines",
                   "crnn lines cuts up a PDF; with crnn review or crnn eval, add --pages");
  }
  if (is(".hocr")) return refusal("hOCR is not read", "convert it to ALTO or PAGE XML");
  if (name == "fileState.txt" || holds_detection_boxes(head)) {
    return refusal("this file is for text detection, with boxes on whole images",
                   "give recognition labels, such as the rec_gt.txt that PPOCRLabel exports");
  }
  return std::nullopt;
}

}  // namespace crnn::data
