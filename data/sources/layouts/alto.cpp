#include "data/page/formats/alto.h"

#include "data/sources/layouts/layout.h"
#include "data/sources/layouts/page_samples.h"

namespace crnn::data {
namespace {

bool recognizes(const std::filesystem::path& folder, const std::string& name) {
  return is_xml_of(folder, name, "alto");
}

void list(const FolderIndex& folder, std::span<const std::string> names,
          const ListingOptions& options, Listing& listing) {
  add_pages(folder, names, options, read_alto, listing);
}

}  // namespace

const Layout kAlto{"alto", Layout::Evidence::proof, recognizes, list};

}  // namespace crnn::data
