#include "data/page/formats/pdf_module/image_damage.h"

#include <cmath>

#include <qpdf/Pl_Count.hh>
#include <qpdf/Pl_Discard.hh>
#include <qpdf/QPDF.hh>
#include <tiff.h>

#include "data/image/codecs/decode.h"
#include "data/image/codecs/tiff_file.h"
#include "data/system/input_error.h"
#include "data/system/numbers.h"

namespace crnn::data {
namespace {

using Object = QPDFObjectHandle;

long long integer_in(auto&& dictionary, const char* key, long long usual) {
  return dictionary.isDictionary() && dictionary.getKey(key).isNumber()
             ? static_cast<long long>(dictionary.getKey(key).getNumericValue())
             : usual;
}

bool is_whole_jpeg(const std::string& bytes) {
  try {
    // Viewers accept bytes before the start, and a missing end marker after the last row.
    decode_image(bytes.substr(std::min(bytes.find("\xFF\xD8"), bytes.size())) + "\xFF\xD9", 1, "");
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// Decoding it would double a page's time. Its end marker cannot occur inside its data.
bool is_whole_jpeg2000(std::string_view bytes) {
  const std::size_t last_tile = bytes.rfind(std::string_view("\xFF\x90\x00\x0A", 4));
  return last_tile != std::string_view::npos &&
         bytes.find("\xFF\xD9", last_tile) != std::string_view::npos;
}

/// Whether each segment has all its data, and one of them is a region of the page.
bool is_whole_jbig2(std::string_view bytes) {
  constexpr std::size_t kSmallestHeader = 11;
  constexpr std::uint64_t kUnknownLength = 0xFFFFFFFF;
  const Numbers read{bytes, true};
  bool has_region = false;
  for (std::uint64_t at = 0; at + kSmallestHeader <= bytes.size();) {
    const std::uint64_t number = read(at, 4);
    const std::uint64_t flags = read(at + 4, 1);
    const bool refers_to_many = read(at + 5, 1) >> 5 == 7;
    const std::uint64_t references =
        refers_to_many ? read(at + 5, 4) & 0x1FFFFFFF : read(at + 5, 1) >> 5;
    at += 5 + (refers_to_many ? 4 + (references + 8) / 8 : 1);
    at += references * (number <= 256      ? 1
                        : number <= 65'536 ? 2
                                           : 4) +
          ((flags & 0x40) != 0 ? 4 : 1);
    const std::uint64_t type = flags & 0x3F;
    has_region |= type != 0 && type != 16 && type < 48;  // The others are dictionaries and markers.
    if (read(at, 4) == kUnknownLength) break;
    at += 4 + read(at, 4);
    if (at > bytes.size()) return false;
  }
  return has_region;
}

/// Wraps the data in a TIFF file, for libtiff to decode.
bool is_whole_group4(const std::string& bytes, std::uint32_t width, std::uint32_t height) {
  const auto little_endian = [](std::uint64_t number, int length) {
    std::string text;
    for (int i = 0; i < length; ++i) text += static_cast<char>(number >> 8 * i);
    return text;
  };
  const std::pair<int, std::uint64_t> tags[] = {{TIFFTAG_IMAGEWIDTH, width},
                                                {TIFFTAG_IMAGELENGTH, height},
                                                {TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4},
                                                {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE},
                                                {TIFFTAG_STRIPOFFSETS, 8},
                                                {TIFFTAG_STRIPBYTECOUNTS, bytes.size()}};
  std::string file = "II" + little_endian(42, 2) + little_endian(8 + bytes.size(), 4) + bytes +
                     little_endian(std::size(tags), 2);
  for (const auto& [tag, value] : tags)
    file += little_endian(tag, 2) + little_endian(TIFF_LONG, 2) + little_endian(1, 4) +
            little_endian(value, 4);
  file += little_endian(0, 4);
  try {
    check_image_size(width, height);
    const TiffFile tiff(file);
    std::vector<std::uint8_t> rows((width + std::size_t{7}) / 8 * height);
    return TIFFReadEncodedStrip(tiff.get(), 0, rows.data(), std::ssize(rows)) >= 0 &&
           !tiff.has_bad_fax_data();
  } catch (const InputError&) {
    return false;
  }
}

/// At least. A colour space that is named in the page's resources counts as one component.
long long components_of(auto&& space) {
  if (space.isArray() && space.getArrayNItems() > 1 && space.getArrayItem(1).isStream() &&
      space.getArrayItem(0).isNameAndEquals("/ICCBased")) {
    return integer_in(space.getArrayItem(1).getDict(), "/N", 1);
  }
  return space.isNameAndEquals("/DeviceRGB") ? 3 : space.isNameAndEquals("/DeviceCMYK") ? 4 : 1;
}

bool has_all_rows(Object image) {
  Object facts = image.getDict();
  Pl_Discard nowhere;
  Pl_Count count("samples", &nowhere);
  bool decoded = false;
  if (!image.pipeStreamData(&count, &decoded, 0, qpdf_dl_specialized, /*suppress_warnings=*/true))
    return false;
  const double bits = static_cast<double>(integer_in(facts, "/Width", 0)) *
                      integer_in(facts, "/BitsPerComponent", 1) *
                      components_of(facts.getKey("/ColorSpace"));
  return !decoded || static_cast<double>(count.getCount()) >=
                         std::ceil(bits / 8) * (integer_in(facts, "/Height", 0) - 1);
}

/// The data as its last filter gets it.
std::string encoded_data(Object image, std::vector<Object> filters,
                         std::vector<Object> parameters) {
  const auto text_of = [](const std::shared_ptr<Buffer>& buffer) {
    return std::string(reinterpret_cast<const char*>(buffer->getBuffer()), buffer->getSize());
  };
  const std::shared_ptr<Buffer> raw = image.getRawStreamData();
  filters.pop_back();
  parameters.pop_back();
  if (filters.empty()) return text_of(raw);
  Object outer = image.getOwningQPDF()->newStream();
  outer.replaceStreamData(raw, Object::newArray(filters), Object::newArray(parameters));
  return text_of(outer.getStreamData(qpdf_dl_specialized));
}

}  // namespace

std::function<bool()> wholeness_test(Object image) {
  Object facts = image.getDict();
  const std::vector<Object> filters = facts.getKey("/Filter").wrapInArray().getArrayAsVector();
  std::vector<Object> parameters = facts.getKey("/DecodeParms").wrapInArray().getArrayAsVector();
  parameters.resize(filters.size(), Object::newNull());
  const auto is_last = [&](const char* name) {
    return !filters.empty() && Object(filters.back()).isNameAndEquals(name);
  };
  const auto data = [&] { return encoded_data(image, filters, parameters); };

  if (is_last("/DCTDecode")) return [bytes = data()] { return is_whole_jpeg(bytes); };
  if (is_last("/JPXDecode")) return [bytes = data()] { return is_whole_jpeg2000(bytes); };
  if (is_last("/JBIG2Decode")) return [bytes = data()] { return is_whole_jbig2(bytes); };
  if (is_last("/CCITTFaxDecode")) {
    Object& fax = parameters.back();
    // TIFF has no counterpart to rows that are padded to whole bytes, nor PDF's forms of Group 3.
    if (integer_in(fax, "/K", 0) >= 0 || fax.getKey("/EncodedByteAlign").unparse() == "true")
      return [] { return true; };
    return [bytes = data(), width = integer_in(fax, "/Columns", 1728),
            height = integer_in(facts, "/Height", 0)] {
      return is_whole_group4(bytes, width, height);
    };
  }
  return [whole = has_all_rows(image)] { return whole; };
}

}  // namespace crnn::data
