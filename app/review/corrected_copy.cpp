#include "app/review/corrected_copy.h"

#include <map>
#include <ranges>
#include <set>
#include <sstream>

#include "app/output/page_formats.h"
#include "data/image/codecs/encode.h"
#include "data/page/formats/open_document.h"
#include "data/page/formats/rewrite/rewrite_xml.h"
#include "data/sources/corrections.h"
#include "data/sources/layouts/discover.h"
#include "data/sources/rejections.h"
#include "data/sources/segmented_lines.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/pending_output.h"
#include "data/text/strings.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

/// The corrections of an XML file, by line ID.
using PageCorrections = std::map<std::string, const data::Correction*>;

data::Document open_page(const std::string& file, const std::string& encoding) {
  data::Document document = data::open_document(file, {.encoding = encoding});
  if (!document.error.empty()) throw InputError(document.error);
  return document;
}

/// The lowest text index in the pages, which marks ground truth. Corrections must use this index: a
/// lower one would make the existing texts look like OCR output, and a higher one would make the
/// corrections look like it.
int truth_index_of(const std::map<std::string, PageCorrections>& pages,
                   const std::string& encoding) {
  std::optional<int> lowest;
  for (const std::string& file : pages | std::views::keys) {
    for (const data::Page::Line& line : data::read_xml_page(open_page(file, encoding)).lines) {
      if (!line.text.empty()) lowest = std::min(lowest.value_or(line.text_index), line.text_index);
    }
  }
  return lowest.value_or(0);
}

/// With no model to place them, a line's words all have its box.
void write_anew(const data::Document& document, data::Page page, std::ostream& out) {
  for (data::Page::Line& line : page.lines) {
    const Text text = data::from_any_bytes(line.text);
    for (const TextView word : data::split_words(text))
      line.words.push_back({Text(word), {}, page.box_of(line), 1});
    line.confidence = 1;
  }
  const auto writer =
      writer_for(document.kind == data::Document::Kind::alto ? PageFormat::alto : PageFormat::page)(
          {document, out, fs::proximate(document.scan, fs::absolute(document.path).parent_path())});
  writer->add(page);
  writer->finish();
}

class Copy {
 public:
  Copy(const fs::path& data, const data::PendingFolder& out)
      : root_(fs::absolute(data::usual_corrections_file(data)).parent_path().lexically_normal()),
        out_(out) {}

  void add_line(const data::Sample& line) {
    const bool is_file = line.image() == line.image_file();
    std::string name = line.image();
    if (!is_file) {
      // The part after the `#` comes from the label file, so it must not be able to change the
      // folder.
      const auto part = name.begin() + std::ssize(line.image_file());
      std::replace_if(part, name.end(), [](char c) { return c == '#' || c == '/'; }, '_');
      name += ".png";
    }
    const std::string bytes = is_file ? data::read_file(name) : data::encode_png(line.pixels(3));
    const fs::path image = place_for(name);
    // Images that share a label file go on sharing it.
    const std::string own = line.place().file;
    const bool has_own = data::has_extension(own, {".gt.txt"}) && is_file;
    copy(image, name, bytes);
    fs::path label = has_own ? place_for(own) : fs::path(image).replace_extension(".gt.txt");
    if (!has_own && sources_.contains(label)) label = image.string() + ".gt.txt";
    copy(label, has_own ? own : name, data::to_utf8(data::trim(line.label)) + '\n');
  }

  /// Gives the number of its lines that are left with no text.
  std::size_t add_page(const data::Document& document, const PageCorrections& corrections,
                       const data::Corrections& all, int truth_index, const Log& log) {
    data::Page page = data::read_xml_page(document);
    const auto is_its_own = [scan = all.real_name(document.scan)](const data::Segmentation& other) {
      return other.scan == scan;
    };
    if (std::ranges::any_of(all.segmentations() | std::views::values, is_its_own)) {
      if (data::Page loaded = data::load_page(document, 0, 1).page;
          data::apply_segmentation(loaded, all))
        page = std::move(loaded);
    }
    std::vector<bool> changed(page.lines.size());
    for (std::size_t i = 0; i < changed.size(); ++i) {
      data::Page::Line& line = page.lines[i];
      const auto found = corrections.find(line.id);
      if (found == corrections.end()) continue;
      const std::string text = data::to_utf8(found->second->text);
      line.is_typed = !text.empty();
      changed[i] = text != data::strip(line.text) || line.text_index > truth_index;
      if (changed[i]) std::tie(line.text, line.text_index) = std::pair(text, truth_index);
    }
    std::ostringstream xml;
    if (page.is_resegmented) {
      log.warn(
          "{}: its lines were changed in a review, so it is written anew, without its other markup",
          document.path);
      write_anew(document, page, xml);
    } else {
      data::write_with_new_texts({document, xml, {}, log}, page, changed);
    }
    copy(place_for(document.scan), document.scan, data::read_file(document.scan));
    copy(place_for(document.path), document.path, xml.view());
    return std::ranges::count_if(page.lines, [](const auto& line) { return line.text.empty(); });
  }

 private:
  /// The file's path in the copy, which mirrors its path within the data's folder. A file from
  /// outside that folder goes to the top level.
  fs::path place_for(const fs::path& file) const {
    const fs::path whole = fs::absolute(file).lexically_normal();
    const fs::path name = whole.lexically_relative(root_);
    return name.empty() || *name.begin() == ".." ? file.filename() : name;
  }

  /// Throws InputError if another file has been copied there.
  void copy(const fs::path& target, const std::string& source, std::string_view bytes) {
    const auto [entry, is_new] = sources_.try_emplace(target, source);
    if (entry->second != source) {
      throw InputError(
          fmt::format("{} and {} would get one name in the copy", entry->second, source),
          "rename one, or give a folder that holds both");
    }
    if (is_new) out_.write(target, bytes);
  }

  fs::path root_;
  const data::PendingFolder& out_;
  std::map<fs::path, std::string> sources_;
};

bool is_in_xml(const data::Sample& line) {
  return line.region() != nullptr && data::has_extension(line.place().file, {".xml"});
}

}  // namespace

std::size_t write_corrected_copy(const fs::path& data, data::ListingOptions options,
                                 const fs::path& out, const data::OnProgress& progress) {
  const Log& log = options.log;
  data::PendingFolder folder(out);
  const auto folders =
      fs::is_directory(data) ? data::index_folders(data) : std::vector<data::FolderIndex>();
  const data::Corrections corrections(data::find_corrections(options.corrections, data, folders),
                                      log);
  options.corrections = "none";
  options.keep_unlabelled = true;
  options.keep_duplicates = true;
  data::Listing listing = data::list_samples(data, options);
  data::log_rejections(data.string(), listing.rejected, listing.samples.size(), log);
  std::map<std::string, PageCorrections> pages;
  std::map<std::string, std::string> xml_of_scan;
  for (const data::Sample& line : listing.samples) {
    if (!is_in_xml(line)) continue;
    pages.try_emplace(line.place().file);
    xml_of_scan.try_emplace(corrections.real_name(line.image_file()), line.place().file);
  }
  const auto xml_of = [&](const data::Sample& line) {
    if (line.region() == nullptr || is_in_xml(line))
      return is_in_xml(line) ? line.place().file : "";
    const auto found = xml_of_scan.find(corrections.real_name(line.image_file()));
    return found == xml_of_scan.end() ? "" : found->second;
  };
  data::apply_segmentations(listing, corrections, folders);
  const std::vector<data::Decision> decisions = corrections.decide(listing.samples);
  for (std::size_t i = 0; i < decisions.size(); ++i) {
    const data::Sample& line = listing.samples[i];
    if (decisions[i].holds() && !xml_of(line).empty())
      pages[xml_of(line)][line.key] = decisions[i].correction;
  }
  if (corrections.apply(listing, decisions) == 0 && corrections.segmentations().empty()) {
    throw InputError(data.string() + ": there are no corrections to apply",
                     "make some with crnn review, or name their file with --corrections; after "
                     "review --pages, give the NAME-lines folder");
  }

  Copy copy(data, folder);
  std::size_t done = 0;
  std::size_t failures = 0;
  const auto trying = [&](const auto& work) {
    progress(done++, pages.empty() ? listing.samples.size() : pages.size());
    try {
      work();
      return 1;
    } catch (const InputError& error) {
      log.error("{}", error.what());
      ++failures;
      return 0;
    }
  };
  std::size_t lines = 0;
  std::size_t unlabelled = 0;
  for (const data::Sample& line : listing.samples) {
    if (!xml_of(line).empty()) continue;
    if (data::trim(line.label).empty()) {
      ++unlabelled;
    } else {
      lines += trying([&] { copy.add_line(line); });
    }
  }
  std::size_t copied_pages = 0;
  std::size_t blank = 0;
  const int truth_index = truth_index_of(pages, options.encoding);
  for (const auto& page : pages) {
    copied_pages += trying([&] {
      blank += copy.add_page(open_page(page.first, options.encoding), page.second, corrections,
                             truth_index, log);
    });
  }
  folder.commit();
  log.info("wrote {} line(s) and {} page(s) to {}", lines, copied_pages, out.string());
  if (unlabelled > 0) log.info("{} line(s) have no label yet, and are not copied", unlabelled);
  if (blank > 0) {
    log.warn(
        "{} line(s) of those pages have no text, as they were rejected or are not labelled yet\n"
        "  training counts them against data.max_rejected",
        blank);
  }
  return failures;
}

}  // namespace crnn::app
