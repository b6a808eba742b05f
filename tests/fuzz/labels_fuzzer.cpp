// Any bytes, under any label file's name, must give samples and rejections or an InputError.

#include <cstdlib>
#include <fstream>

#include "data/dataset/checks.h"
#include "data/image/codecs/header.h"
#include "data/sources/layouts/discover.h"
#include "data/system/input_error.h"
#include "data/text/bidi.h"

namespace {

namespace fs = std::filesystem;

struct Scratch {
  fs::path folder;

  Scratch() {
    std::string pattern = (fs::temp_directory_path() / "crnn-fuzz-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) std::abort();
    folder = pattern;
  }
  ~Scratch() { fs::remove_all(folder); }
};

void list(const fs::path& file, const std::string& layout, const std::string& encoding) {
  try {
    crnn::data::Listing listing =
        crnn::data::list_samples(file, {.encoding = encoding, .layout = layout});
    const std::size_t rows = listing.samples.size() + listing.rejected.size();
    crnn::data::canonicalize_labels(listing, {});
    if (listing.samples.size() + listing.rejected.size() != rows) std::abort();
    for (const crnn::data::Sample& sample : listing.samples) {
      const crnn::data::Text displayed =
          crnn::data::to_display_order(sample.label, crnn::data::Direction::rtl);
      if (displayed.size() != sample.label.size() || sample.place().line < 1) std::abort();
    }
  } catch (const crnn::InputError&) {
    return;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Scratch scratch;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  crnn::data::read_image_header(bytes);
  const fs::path file = scratch.folder / (size % 2 == 0 ? "labels.txt" : "labels.json");
  std::ofstream(file, std::ios::binary) << bytes;
  for (const char* layout :
       {"auto", "table", "list", "json", "predictions", "iam", "pylaia", "alto", "page"}) {
    list(file, layout, size % 3 == 0 ? "windows-1251" : "auto");
  }
  // A new file each time, since some file systems flush one that is overwritten.
  fs::remove(file);
  return 0;
}
