#pragma once

#include <span>

#include "data/sources/listing.h"
#include "data/system/folders.h"

namespace crnn::data {

/// One way of keeping labelled images. To add one, define it in a file of its own, and name it
/// below and in `layouts()`.
struct Layout {
  /// How much it says that a file in a folder looks like one of this layout.
  enum class Evidence {
    proof,       ///< All such files of the folder are labels.
    hint,        ///< It may as well be another split, or someone's predictions.
    on_request,  ///< Nothing, unless the user names the layout.
  };

  std::string_view name;  ///< Its value of `data.layout`.
  Evidence evidence;
  /// From the name and at most the first few kilobytes.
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

/// A file belongs to the first that recognises it.
inline std::span<const Layout* const> layouts() {
  static constexpr const Layout* kAll[] = {
      &kPairs,  &kLmdb, &kAlto,  &kPage,      &kJson,     &kPredictions,    &kIam,
      &kPyLaia, &kList, &kTable, &kTextPairs, &kFileName, &kFileNameTextId, &kFileNameIdText};
  return kAll;
}

}  // namespace crnn::data
