#include "data/sources/listing.h"

#include <charconv>

#include "data/image/codecs/decode.h"
#include "data/page/page.h"
#include "data/system/file.h"
#include "data/text/text_file.h"

namespace crnn::data {

std::optional<std::string> Store::fetch(const Sample& sample) const {
  return read_regular_file(image_file(sample));
}

Image Store::decode(const Sample& sample, std::string_view bytes, int channels) const {
  return decode_image(bytes, channels, image(sample));
}

LineIdentity Store::identify(const Sample& sample) const {
  const std::optional<std::string> bytes = fetch(sample);
  if (!bytes) throw InputError(image(sample) + " does not exist");
  LineIdentity identity = origin_in(*bytes);
  identity.pixels = fingerprint_of(decode(sample, *bytes, 1));
  return identity;
}

Image Sample::pixels(int channels) const {
  const std::optional<std::string> bytes = store->fetch(*this);
  if (!bytes) throw InputError(image() + " does not exist");
  return store->decode(*this, *bytes, channels);
}

Rejection rejection_of(const std::string& file, Fault fault, const InputError& error) {
  Place place{file};
  std::string_view reason = error.what();
  if (reason.starts_with(file + ':')) {
    reason.remove_prefix(file.size() + 1);
    const char* rest = std::from_chars(reason.begin(), reason.end(), place.line).ptr;
    reason = strip({*rest == ':' ? rest + 1 : rest, reason.end()});
  }
  std::string text(take_line(reason));
  while (!reason.empty()) text.append("; ").append(strip(take_line(reason)));
  return {place, fault, text};
}

}  // namespace crnn::data
