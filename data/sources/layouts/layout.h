#pragma once

#include <span>

#include "data/sources/listing.h"
#include "data/system/folders.h"

namespace crnn::data {

/// One way of keeping labelled images. To add one, define it in a file of its own, and name it
/// below and in `layouts()`.
struct Layout {
  /// How strongly a recognised file shows that its folder uses this layout.
  enum class Evidence {
    proof,       ///< All such files of the folder are labels.
    hint,        ///< The file may instead be another split, or someone's predictions.
    on_request,  ///< The layout is used only if the user names it.
  };

  std::string_view name;  ///< Its value of `data.layout`.
  Evidence evidence;
  /// Whether the file has this layout, judged by its name and at most its first few kilobytes.
  bool (*recognizes)(const std::filesystem::path& folder, const std::string& name);
  /// Adds the samples of the label files `names`, which lie in `folder`. Opens no image.
  void (*list)(const FolderIndex& folder, std::span<const std::string> names,
               const ListingOptions& options, Listing& listing);
};

extern const Layout kPairs;
extern const Layout kTextPairs;
extern const Layout kLmdb;
extern const Layout kAlto;
extern const Layout kPage;
extern const Layout kJson;
extern const Layout kPredictions;
extern const Layout kIam;
extern const Layout kPyLaia;
extern const Layout kList;
extern const Layout kTable;
extern const Layout kFileName;
extern const Layout kFileNameTextId;
extern const Layout kFileNameIdText;

/// All layouts, in order of priority: a file belongs to the first that recognises it.
inline std::span<const Layout* const> layouts() {
  static constexpr const Layout* kAll[] = {
      &kPairs,  &kLmdb, &kAlto,  &kPage,      &kJson,     &kPredictions,    &kIam,
      &kPyLaia, &kList, &kTable, &kTextPairs, &kFileName, &kFileNameTextId, &kFileNameIdText};
  return kAll;
}

}  // namespace crnn::data
