#include "data/sources/layouts/discover.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "data/image/codecs/header.h"
#include "data/sources/corrections.h"
#include "data/sources/duplicate_lines.h"
#include "data/sources/layouts/layout.h"
#include "data/sources/rejections.h"
#include "data/sources/rows/label_row.h"
#include "data/sources/segmented_lines.h"
#include "data/sources/unlabelled.h"
#include "data/sources/unsupported.h"
#include "data/system/input_error.h"
#include "data/text/names.h"
#include "data/text/text_file.h"
#include "data/text/text_reader.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

constexpr const char* kRemedy =
    "give a labels.csv (filename,words), a list of paths and labels, images with a NAME.gt.txt "
    "each, JSON Lines, LMDB, ALTO or PAGE XML\n  for labels in the images' names set "
    "data.layout=filename (--layout in eval), and for NAME.txt files data.layout=txt-pairs";

/// Label files of one folder that make a data set.
struct Candidate {
  const Layout* layout;
  std::vector<std::string> names;

  /// Ranks the candidate, from 0 for a file that is surely meant as the labels to kMostDoubt for
  /// one that only looks like labels.
  std::size_t doubt() const {
    if (layout->evidence != Layout::Evidence::hint) return 1;
    if (ascii_lower(names.front()) == "labels.csv") return 0;
    return is_usual_label_name(names.front()) ? 2 : kMostDoubt;
  }
  static constexpr std::size_t kMostDoubt = 3;
};

/// Returns null for `auto`.
const Layout* layout_named(const std::string& name) {
  if (name == "auto") return nullptr;
  const auto found = std::ranges::find(layouts(), name, &Layout::name);
  if (found != layouts().end()) return *found;
  throw InputError(fmt::format("there is no layout '{}'", name),
                   fmt::format("use one of {}", fmt::join(layout_names(), ", ")));
}

const Layout* layout_of(const fs::path& folder, const std::string& name, const Layout* wanted) {
  if (wanted != nullptr) return wanted->recognizes(folder, name) ? wanted : nullptr;
  const auto found = std::ranges::find_if(layouts(), [&](const Layout* layout) {
    return layout->evidence != Layout::Evidence::on_request && layout->recognizes(folder, name);
  });
  return found == layouts().end() ? nullptr : *found;
}

/// Finds the folder's label files, with the most certain candidate first.
std::vector<Candidate> candidates_in(const FolderIndex& folder, const Layout* wanted,
                                     const Log& log) {
  std::vector<Candidate> candidates;
  for (const std::string& name : folder.names) {
    if (wanted == nullptr && is_image_name(name)) continue;
    const Layout* layout = layout_of(folder.path, name, wanted);
    if (layout == nullptr) continue;
    if (const auto refusal = layout->evidence == Layout::Evidence::hint
                                 ? refusal_of_format(folder.path / name)
                                 : std::nullopt) {
      log.info("passing over {}", split(refusal->what(), '\n').front());
      continue;
    }
    const auto same = std::ranges::find(candidates, layout, &Candidate::layout);
    if (same == candidates.end() || layout->evidence == Layout::Evidence::hint) {
      candidates.push_back({layout, {name}});
    } else {
      same->names.push_back(name);
    }
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::doubt);
  return candidates;
}

void list_candidate(const FolderIndex& folder, const Candidate& candidate,
                    const ListingOptions& options, Listing& listing) {
  const std::size_t before = listing.samples.size();
  candidate.layout->list(folder, candidate.names, options, listing);
  options.log.info("{}: {} labels, layout {}",
                   candidate.names.size() == 1 ? join_path(folder.path, candidate.names.front())
                                               : folder.path.string(),
                   listing.samples.size() - before, candidate.layout->name);
}

void warn_of_mixed_splits(const fs::path& root, const std::vector<fs::path>& used, const Log& log) {
  const auto find = [&](auto split_names) {
    return std::ranges::find_if(used, [&](const fs::path& folder) {
      return std::ranges::any_of(folder.lexically_relative(root), [&](const fs::path& part) {
        return std::ranges::count(split_names, ascii_lower(part.string())) > 0;
      });
    });
  };
  const auto train = find(names("train", "training"));
  const auto other = find(names("val", "valid", "validation", "dev", "test"));
  if (train == used.end() || other == used.end()) return;
  log.warn(
      "{} and {} are read as one set\n  to keep them apart, name each: data.train and data.val",
      train->string(), other->string());
}

/// Whether the file's first word is the name, less its extension, of an image in or below its
/// folder.
bool starts_with_id(const fs::path& file) {
  const std::string head = peek_text(file);
  const std::string id = head.substr(0, head.find_first_of(" \t\n"));
  if (has_extension(file.string(), {".csv"}) || id.empty()) return false;
  const auto has_image = [stem = fs::path(id).filename()](const FolderIndex& folder) {
    return std::ranges::any_of(folder.names, [&](const fs::path& name) {
      return is_image_name(name) && name.stem() == stem;
    });
  };
  return std::ranges::any_of(index_folders(file.has_parent_path() ? file.parent_path() : "."),
                             has_image);
}

/// Whether the file is ordinary text that only resembles `layout`, because it mentions an image or
/// lists single letters.
bool is_prose(const fs::path& file, const Layout& layout) {
  const std::string head = peek_text(file);
  if (&layout == &kPyLaia) return head.find("<space>") == std::string::npos;
  if (&layout != &kTable || !has_extension(file.string(), {".txt"})) return false;
  const std::vector<std::string_view> lines = split(head, '\n');
  const auto is_row = [](std::string_view line) {
    return std::ranges::any_of(std::string_view(",;\t|"), [&](char separator) {
      return std::ranges::any_of(split(line, separator), names_an_image);
    });
  };
  return 3 * std::ranges::count_if(lines, is_row) < std::ssize(lines);
}

Listing list_file(const fs::path& path, const Layout* wanted, const ListingOptions& options) {
  const FolderIndex folder{path.parent_path(), {path.filename().string()}};
  const Layout* layout =
      wanted != nullptr ? wanted : layout_of(folder.path, folder.names[0], nullptr);
  if (is_image_name(path) || layout == &kPairs || layout == &kTextPairs) {
    throw InputError(path.string() + ": this is one sample", "give the folder that holds them all");
  }
  if (auto refusal = refusal_of_format(path)) throw *std::move(refusal);
  // If no layout recognises the file, the table reader gives the most helpful error.
  if (layout == nullptr) layout = starts_with_id(path) ? &kPyLaia : &kTable;
  Listing listing;
  list_candidate(folder, {layout, folder.names}, options, listing);
  return listing;
}

void refuse_unsupported_formats(const std::vector<FolderIndex>& folders) {
  for (const FolderIndex& folder : folders) {
    for (const std::string& name : folder.names) {
      if (auto refusal = refusal_of_format(join_path(folder.path, name))) throw *std::move(refusal);
    }
  }
}

std::vector<FolderIndex> selected_folders(const fs::path& root, const ListingOptions& options) {
  std::vector<FolderIndex> folders = index_folders(root);
  std::erase_if(folders, [&](const FolderIndex& folder) {
    return (folder.path / "").string().find(options.select) == std::string::npos;
  });
  if (folders.empty()) {
    throw InputError(
        fmt::format("{}: no folder's path contains '{}'", root.string(), options.select),
        "correct select_data, or the source's select key");
  }
  return folders;
}

Listing list_tree(const fs::path& root, const std::vector<FolderIndex>& folders,
                  const Layout* wanted, const ListingOptions& options) {
  std::vector<std::vector<Candidate>> found;
  bool any_sure = false;
  for (const FolderIndex& folder : folders) {
    const auto& candidates = found.emplace_back(candidates_in(folder, wanted, options.log));
    any_sure |= !candidates.empty() && candidates.front().doubt() < Candidate::kMostDoubt;
  }

  Listing listing;
  std::vector<fs::path> used;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    std::span<const Candidate> rest = found[i];
    if (!any_sure && rest.size() > 1) {
      throw InputError(fmt::format("{}: both {} and {} look like labels", folders[i].path.string(),
                                   rest[0].names.front(), rest[1].names.front()),
                       "give the file in place of the folder");
    }
    if (!rest.empty() && (!any_sure || rest.front().doubt() < Candidate::kMostDoubt)) {
      list_candidate(folders[i], rest.front(), options, listing);
      used.push_back(folders[i].path);
      rest = rest.subspan(1);
    }
    for (const Candidate& unused : rest) {
      options.log.warn("{} looks like labels too, and is not used; to use it, {}",
                       join_path(folders[i].path, unused.names.front()),
                       unused.layout->evidence == Layout::Evidence::hint
                           ? "give that file"
                           : fmt::format("set data.layout={}", unused.layout->name));
    }
  }
  if (used.empty()) refuse_unsupported_formats(folders);
  warn_of_mixed_splits(root, used, options.log);
  return listing;
}

/// A review may stop at any point, so the lines that it has not reached do not count as rejected.
void drop_unreviewed_lines(const fs::path& path, Listing& listing, const Log& log) {
  const std::size_t count =
      std::erase_if(listing.samples, [](const Sample& line) { return trim(line.label).empty(); });
  if (count == 0) return;
  log.info("{}: {} line(s) have no label yet, and are left out; data.unlabelled can use them",
           path.string(), count);
}

}  // namespace

Listing list_samples(const fs::path& path, const ListingOptions& options) {
  const Layout* wanted = layout_named(options.layout);
  std::error_code error;
  if (!fs::exists(path, error)) {
    throw InputError(
        path.string() + ": no such file or folder",
        "a relative path starts from the working folder, " + fs::current_path().string());
  }
  const bool is_folder = fs::is_directory(path);
  const auto folders = is_folder ? selected_folders(path, options) : std::vector<FolderIndex>();
  const Corrections corrections(find_corrections(options.corrections, path, folders), options.log);
  // A correction may supply the label of an unlabelled line, so such lines are listed too.
  ListingOptions widened = options;
  widened.keep_unlabelled |= corrections.concern(is_folder ? path : path.parent_path());
  Listing listing =
      is_folder ? list_tree(path, folders, wanted, widened) : list_file(path, wanted, widened);
  const auto is_void = [&] { return listing.samples.empty() && listing.rejected.empty(); };
  if (widened.keep_unlabelled) {
    add_unlabelled_images(folders, listing, options.log);
  } else if (!is_void()) {
    warn_of_unlabelled_images(folders, listing, options.log);
  }
  apply_segmentations(listing, corrections, folders);
  if (is_void() && options.keep_unlabelled) {
    throw InputError(path.string() + ": found no images of lines",
                     "give a folder of them, or of ALTO or PAGE files; crnn lines cuts up a PDF");
  }
  if (is_void()) throw InputError(path.string() + ": found no labelled images", kRemedy);
  corrections.apply(listing, corrections.decide(listing.samples));
  if (is_folder && !options.keep_duplicates) drop_duplicate_lines(listing, options.log);
  if (widened.keep_unlabelled && !options.keep_unlabelled)
    drop_unreviewed_lines(path, listing, options.log);
  if (is_void()) {
    throw InputError(path.string() + ": its corrections leave no line to use",
                     "accept some in crnn review");
  }
  return listing;
}

std::vector<Text> read_text_lines(const fs::path& path, const std::string& encoding,
                                  const Log& log) {
  std::error_code error;
  const bool is_folder = fs::is_directory(path, error);
  const Layout* layout =
      is_folder ? nullptr : layout_of(path.parent_path(), path.filename().string(), nullptr);
  std::vector<Text> lines;
  if (is_folder || (layout != nullptr && layout != &kPairs && !is_prose(path, *layout))) {
    const Listing listing = list_samples(path, {.encoding = encoding, .log = log});
    log_rejections(path.string(), listing.rejected, listing.samples.size(), log);
    for (const Sample& sample : listing.samples) lines.push_back(sample.label);
    return lines;
  }
  const std::string text = TextReader(encoding, log).read(path);
  for (const std::string_view line : split(text, '\n')) lines.push_back(from_utf8(line));
  return lines;
}

bool is_usual_label_name(const fs::path& file) {
  return std::ranges::count(names("labels", "label", "metadata", "gt"),
                            ascii_lower(file.stem().string())) > 0;
}

std::vector<std::string> layout_names() {
  std::vector<std::string> all = {"auto"};
  for (const Layout* layout : layouts()) all.emplace_back(layout->name);
  return all;
}

}  // namespace crnn::data
