#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace crnn::data {

/// Finds the image of the XML file `xml_name` in `folder`. `named` is the image's name as the XML
/// gives it. Exports keep the images beside the XML, a folder up, or in a folder such as `../jpg`,
/// and often under a different name.
std::string find_scan(const std::filesystem::path& folder, const std::string& xml_name,
                      std::string named);

/// Throws InputError, naming `scan`, if its `bytes` cannot be what an XML file describes: a file of
/// several pages, or other pixels than `stated_fingerprint`, unless that is 0. `fingerprint`
/// gives theirs.
void check_described_scan(std::string_view bytes, const std::string& scan,
                          std::uint64_t stated_fingerprint,
                          const std::function<std::uint64_t()>& fingerprint);

}  // namespace crnn::data
