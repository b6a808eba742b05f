// Reads and writes a row of classes 16 bytes at a time. A wide row is bound by memory, and a thread
// that asks for one element at a time keeps too few bytes in flight to fill it.
//
// Rows may start anywhere and have any length. A chunk that is not aligned, or that hangs over
// either end of its row, is moved element by element.
#pragma once

#include <cstdint>

#include "ctc/portable.h"

namespace crnn::ctc::cuda {

inline constexpr int kChunkBytes = 16;

// Consecutive classes of one row.
template <class Element>
struct alignas(kChunkBytes) Chunk {
  static constexpr int kSize = kChunkBytes / sizeof(Element);

  Element elements[kSize];
};

// How many elements a row starts past a 16-byte boundary.
template <class Element>
CRNN_DEVICE int misalignment(const Element* row) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(row) % kChunkBytes / sizeof(Element));
}

// Deals a row's chunks out to the block's threads, as `visit(first class)`. The chunks begin
// `shift` elements before the row, so that with a shift of misalignment(row) all of them are
// aligned.
template <class Element, class Lane, class Visit>
CRNN_DEVICE void for_each_chunk(Lane& lane, std::int64_t classes, int shift, Visit visit) {
  constexpr int kSize = Chunk<Element>::kSize;
  const int stride = lane.threads() * kSize;
  for (std::int64_t first = lane.thread() * kSize - shift; first < classes; first += stride) {
    visit(first);
  }
}

template <class Element>
CRNN_DEVICE bool moves_at_once(const Element* row, std::int64_t classes, std::int64_t first) {
  return first >= 0 && first + Chunk<Element>::kSize <= classes && misalignment(row + first) == 0;
}

// What lies outside the row reads as -inf, which changes neither a maximum nor a sum of exp().
template <class Element>
CRNN_DEVICE Chunk<Element> load_chunk(const Element* row, std::int64_t classes,
                                      std::int64_t first) {
  if (moves_at_once(row, classes, first)) {
    return *reinterpret_cast<const Chunk<Element>*>(row + first);
  }
  Chunk<Element> chunk;
  CRNN_UNROLL
  for (int i = 0; i < Chunk<Element>::kSize; ++i) {
    const std::int64_t c = first + i;
    chunk.elements[i] = c >= 0 && c < classes ? row[c] : Element::from(-kInfinity);
  }
  return chunk;
}

template <class Element>
CRNN_DEVICE void store_chunk(Element* row, std::int64_t classes, std::int64_t first,
                             const Chunk<Element>& chunk) {
  if (moves_at_once(row, classes, first)) {
    *reinterpret_cast<Chunk<Element>*>(row + first) = chunk;
    return;
  }
  CRNN_UNROLL
  for (int i = 0; i < Chunk<Element>::kSize; ++i) {
    const std::int64_t c = first + i;
    if (c >= 0 && c < classes) row[c] = chunk.elements[i];
  }
}

}  // namespace crnn::ctc::cuda
