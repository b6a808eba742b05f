#pragma once

#include "data/image/codecs/decode.h"
#include "data/page/document.h"
#include "data/page/page.h"

// The pixels of documents. This code reads no XML, so libcrnn can have it without ICU.

namespace crnn::data {

/// Judges by the file's name and its first bytes.
bool is_pdf(const std::string& path);

/// Finds the kind of the image or PDF at `document.path`, and counts its pages. An image is a page
/// unless the kind is already `line`. Throws InputError.
void count_scans(Document& document);

/// The same for a path.
Document open_scans(const std::string& path);

/// Throws InputError if the bytes of an image that was given as one line hold several pages.
void require_single_image(std::string_view bytes, const std::string& path);

/// The pixels of page `index`, counted from 0. Throws InputError.
Scan load_scan(const Document& document, std::size_t index, int channels);

/// The same, and what they add to `page`: its number, size, resolution and fingerprint.
ScannedPage load_scan_of(Page page, const Document& document, std::size_t index, int channels);

/// Whether an XML file cannot name the document's own file as the image of a page.
inline bool needs_page_images(const Document& document) {
  return document.kind == Document::Kind::pdf || document.pages > 1;
}

}  // namespace crnn::data
