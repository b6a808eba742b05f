import ctypes
import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from . import _native, _notebook
from ._images import FilePath, Source
from ._native import Handle, c_string, check, library

Format: TypeAlias = Literal["txt", "pdf", "alto", "page", "hocr", "jsonl", "csv", "tsv"]
Points: TypeAlias = tuple[tuple[float, float], ...]


class Box(NamedTuple):
    """In the pixels of the image as it was given."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    confidence: float
    box: Box


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    confidence: float
    calibrated_confidence: float | None
    box: Box
    block: int
    """Consecutive lines with one number are a paragraph or a table."""
    baseline: Points = field(repr=False)
    outline: Points = field(repr=False)
    words: tuple[Word, ...] = field(repr=False)


@dataclass(frozen=True, slots=True)
class Page:
    """It holds no pixels of a file, which is read again for saving or showing it."""

    text: str
    number: int
    """Among the pages of its file, from 1."""
    width: int
    height: int
    lines: tuple[Line, ...] = field(repr=False)
    """In reading order."""
    _source: Source = field(repr=False, compare=False)
    _packed: bytes = field(repr=False, compare=False)

    def save(self, path: FilePath, format: Format | None = None) -> None:
        """By default the extension chooses the format, and .xml is ALTO."""
        save_pages([self], path, format)

    def _unpack(self, document: Handle) -> Handle:
        return Handle("page_unpack", "page_free", document, self._packed, len(self._packed))

    def _repr_html_(self) -> str:
        with open_document(self._source) as document, self._unpack(document) as page:
            png = _native.bytes_from("page_picture", page, 1200)
        lines = ((line.text, line.outline) for line in self.lines)
        return _notebook.page(png, self.width, self.height, self.text, lines)


def open_document(source: Source) -> Handle:
    return Handle("document_open", "document_close", source.to_native())


def save_pages(pages: Iterable[Page], path: FilePath, format: Format | None = None) -> None:
    """Writes pages into one file, such as a searchable PDF."""
    with ExitStack() as stack:
        documents: dict[Source, Handle] = {}
        handles = []
        for page in pages:
            if page._source not in documents:
                documents[page._source] = stack.enter_context(open_document(page._source))
            handles.append(stack.enter_context(page._unpack(documents[page._source])))
        array = (ctypes.c_void_p * len(handles))(*(handle._as_parameter_ for handle in handles))
        name = format and c_string(format.encode())
        target = c_string(os.fsencode(path))
        check(library.crnn_save_pages(array, len(array), target, name, _native.default_options()))


def _box(box: Any) -> Box:
    return Box(box.x, box.y, box.width, box.height)


def _line(line: _native.PageLine) -> Line:
    return Line(
        line.text.decode(),
        line.confidence,
        line.calibrated_confidence if line.calibrated_confidence >= 0 else None,
        _box(line.box),
        line.block,
        tuple((point.x, point.y) for point in line.baseline[: line.baseline_count]),
        tuple((point.x, point.y) for point in line.outline[: line.outline_count]),
        tuple(
            Word(w.text.decode(), w.confidence, _box(w.box)) for w in line.words[: line.word_count]
        ),
    )


def to_page(page: Handle, source: Source) -> Page:
    info = library.crnn_page_info_of(page).contents
    lines = tuple(
        _line(library.crnn_page_line_at(page, i).contents) for i in range(info.line_count)
    )
    packed = _native.bytes_from("page_pack", page)
    return Page(info.text.decode(), info.number, info.width, info.height, lines, source, packed)
