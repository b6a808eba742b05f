#include "data/page/formats/page_xml.h"
#include "data/sources/layouts/layout.h"
#include "data/sources/layouts/page_samples.h"

namespace crnn::data {
namespace {

bool recognizes(const std::filesystem::path& folder, const std::string& name) {
  return is_xml_of(folder, name, "PcGts");
}

void list(const FolderIndex& folder, std::span<const std::string> names,
          const ListingOptions& options, Listing& listing) {
  add_pages(folder, names, options, read_page_xml, listing);
}

}  // namespace

const Layout kPage{"page", Layout::Evidence::proof, recognizes, list};

}  // namespace crnn::data
