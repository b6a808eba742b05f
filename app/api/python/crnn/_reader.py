import ctypes
import functools
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar, overload

from . import _native
from ._images import FilePath, Image, Source, is_one_image, to_source
from ._native import Error, Handle, c_string, library
from ._page import Page, open_document, to_page

Order: TypeAlias = Literal["auto", "rows", "columns"]
Self = TypeVar("Self")


@dataclass(frozen=True, slots=True)
class Character:
    """As the network gave it: from left to right, and not normalised."""

    text: str
    confidence: float
    x: int
    """The image's column at which it was read."""


@dataclass(frozen=True, slots=True)
class Alternative:
    text: str
    confidence: float
    score: float
    """What the beam ranks by, in nats."""


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    confidence: float
    """The network's probability of the text."""
    calibrated_confidence: float | None
    """The chance that the text is right, if the model was calibrated."""
    characters: tuple[Character, ...] = field(repr=False)
    alternatives: tuple[Alternative, ...] = field(repr=False)
    """Best first, if the decoder's `n_best` is over 1."""
    error: str | None = None
    """Why the image was not read, with `errors="keep"`."""


def _to_reading(line: _native.Line) -> Reading:
    characters = line.characters[: line.character_count]
    alternatives = line.alternatives[: line.alternative_count]
    return Reading(
        line.text.decode(),
        line.confidence,
        line.calibrated_confidence if line.calibrated_confidence >= 0 else None,
        tuple(Character(chr(c.code_point), c.confidence, c.x) for c in characters),
        tuple(Alternative(a.text.decode(), a.confidence, a.score) for a in alternatives),
        line.error and line.error.decode(errors="replace"),
    )


def _path(path: FilePath | None) -> bytes | None:
    return None if path is None else c_string(os.fsencode(path))


def _text(text: str | None) -> bytes | None:
    if not isinstance(text, str | None):
        raise TypeError(f"a str is needed, and not {text!r}")
    return None if text is None else c_string(text.encode())


def _anchored(path: FilePath | None) -> str | None:
    """A name that is no file here, such as that of a built-in model, stays as it is."""
    name = None if path is None else os.fspath(path)
    return os.path.abspath(name) if name and name != "base" and os.path.exists(name) else name


def best_of(model: FilePath) -> FilePath:
    """A run stands for its best model."""
    return getattr(model, "best", model)


class _Shared:
    """It never changes, so a copy is the same object. Unpickling opens it anew."""

    _reopen: "functools.partial[Any]"

    def __copy__(self: Self) -> Self:
        return self

    def __deepcopy__(self: Self, _: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, tuple[()]]:
        return self._reopen, ()


class Decoder(_Shared):
    """How a reader's frames become text. Each option is that of `crnn predict`."""

    def __init__(
        self,
        reader: "Reader",
        *,
        beam: int | None = None,
        n_best: int = 1,
        lm: FilePath | None = None,
        lm_weight: float | None = None,
        lm_bonus: float | None = None,
        words: FilePath | None = None,
        allow: str | None = None,
        block: str | None = None,
        lang: str | Iterable[str] | None = None,
        pattern: str | None = None,
    ) -> None:
        options = _native.DecoderOptions()
        library.crnn_decoder_options_init(options, ctypes.sizeof(options))
        options.beam, options.n_best = beam or 0, n_best
        options.lm, options.words = _path(lm), _path(words)
        options.allow, options.block = _text(allow), _text(block)
        lang = lang if lang is None or isinstance(lang, str) else ",".join(lang)
        options.lang, options.pattern = _text(lang), _text(pattern)
        if lm_weight is not None:
            options.lm_weight = lm_weight
        if lm_bonus is not None:
            options.lm_bonus = lm_bonus
        self._handle = Handle("decoder_open", "decoder_close", reader._handle, options)
        self._reopen = functools.partial(
            Decoder,
            reader,
            beam=beam,
            n_best=n_best,
            lm=_anchored(lm),
            lm_weight=lm_weight,
            lm_bonus=lm_bonus,
            words=_anchored(words),
            allow=allow,
            block=block,
            lang=lang,
            pattern=pattern,
        )


class Reader(_Shared):
    """A model that is ready to read. Any number of threads may share one.

    `model` is a path, the name of one of EasyOCR's built-in models, or a file's bytes. `threads`
    is the most that one call uses; the default is one for each processor. `charset` and `height`
    are for a .pth, as in `crnn predict`.
    """

    def __init__(
        self,
        model: FilePath | bytes,
        *,
        threads: int | None = None,
        precision: Literal["auto", "fp32", "int8"] = "auto",
        charset: FilePath | None = None,
        height: int | None = None,
    ) -> None:
        if precision not in _native.PRECISIONS:
            raise Error(f"precision is {precision!r}; it must be 'auto', 'fp32' or 'int8'")
        options = _native.default_options()
        options.threads, options.precision = threads or 0, _native.PRECISIONS[precision]
        options.charset, options.height = _path(charset), height or 0
        if isinstance(model, bytes):
            self._handle = Handle("open_memory", "close", model, len(model), options)
        else:
            model = best_of(model)
            self._handle = Handle("open", "close", _path(model), options)
            # A run replaces its models as it trains, so a pickle must not depend on the file.
            if os.fspath(model).endswith(".safetensors") and os.path.isfile(model):
                model = Path(model).read_bytes()
        self._reopen = functools.partial(
            Reader,
            model if isinstance(model, bytes) else _anchored(model) or "",
            threads=threads,
            precision=precision,
            charset=_anchored(charset),
            height=height,
        )
        self._threads = threads or len(os.sched_getaffinity(0))
        self.charset: str = library.crnn_charset(self._handle).decode()

    @overload
    def read(
        self,
        images: Image,
        decoder: Decoder | None = ...,
        *,
        errors: Literal["raise", "keep"] = ...,
        **decoding: Any,
    ) -> Reading: ...

    @overload
    def read(
        self,
        images: Iterable[Image],
        decoder: Decoder | None = ...,
        *,
        errors: Literal["raise", "keep"] = ...,
        **decoding: Any,
    ) -> list[Reading]: ...

    def read(
        self, images: Any, decoder: Decoder | None = None, *, errors: str = "raise", **decoding: Any
    ) -> Reading | list[Reading]:
        """Reads the line in one image, or in each of several, which is faster.

        An image that cannot be read raises `Error`. With `errors="keep"` its reading has the
        `error` instead, and the others are not lost. `decoding` makes a `Decoder` for this call.
        """
        if errors not in ("raise", "keep"):
            raise Error(f"errors is {errors!r}; it must be 'raise' or 'keep'")
        alone = is_one_image(images)
        sources, failed = [], {}
        for i, image in enumerate([images] if alone else images):
            try:
                sources.append(to_source(image))
            except Error as error:
                sources.append(Source(_native.ENCODED, b""))
                failed[i] = Reading("", 0, None, (), (), f"image {i}: {error}")
        array = (_native.Image * len(sources))(*(source.to_native() for source in sources))
        search = self._search(decoder, decoding)
        with Handle("read", "results_free", self._handle, search, array, len(array)) as results:
            readings = [
                failed.get(i) or _to_reading(library.crnn_results_line(results, i).contents)
                for i in range(len(array))
            ]
        for reading in readings:
            if reading.error and errors == "raise":
                raise Error(reading.error)
        return readings[0] if alone else readings

    def read_page(
        self,
        image: Image,
        decoder: Decoder | None = None,
        *,
        finder: FilePath = "base",
        order: Order = "auto",
        upright: bool = False,
        **decoding: Any,
    ) -> Page:
        """Finds the lines of one page, and reads them. The options are those of `crnn predict`."""
        source = to_source(image).anchored()
        search = self._search(decoder, decoding)
        with open_document(source) as document:
            if (count := library.crnn_document_pages(document)) > 1:
                raise Error(f"the file has {count} pages\n  use read_pages")
            return self._read_page(
                search, _open_finder(finder, order, upright, self._threads), document, 0, source
            )

    def read_pages(
        self,
        files: Image | Iterable[Image],
        decoder: Decoder | None = None,
        *,
        finder: FilePath = "base",
        order: Order = "auto",
        upright: bool = False,
        **decoding: Any,
    ) -> Iterator[Page]:
        """Yields each page of a PDF, a TIFF or an image, or of several, reading a few ahead."""
        search, lines = self._search(decoder, decoding), _open_finder(finder, order, upright, 1)
        workers = min(self._threads, 8)  # Each needs about a hundred megabytes.
        ahead: deque[Future[Page]] = deque()
        with ThreadPoolExecutor(workers) as pool:
            images: Any = [files] if is_one_image(files) else files
            for image in images:
                try:
                    source = to_source(image).anchored()
                    document = open_document(source)
                except Error:
                    yield from (page.result() for page in ahead)  # The earlier pages are not lost.
                    raise
                for index in range(library.crnn_document_pages(document)):
                    ahead.append(
                        pool.submit(self._read_page, search, lines, document, index, source)
                    )
                    if len(ahead) > workers:
                        yield ahead.popleft().result()
            yield from (page.result() for page in ahead)

    def _read_page(
        self, search: Handle | None, finder: Handle, document: Handle, index: int, source: Source
    ) -> Page:
        with Handle(
            "read_page", "page_free", self._handle, search, finder, document, index
        ) as page:
            return to_page(page, source)

    def _search(self, decoder: Decoder | None, decoding: dict[str, Any]) -> Handle | None:
        if decoder and decoding:
            raise Error(f"{', '.join(decoding)} belongs in the decoder that is given")
        decoder = Decoder(self, **decoding) if decoding else decoder
        return decoder._handle if decoder else None


def _open_finder(model: FilePath, order: Order, upright: bool, threads: int) -> Handle:
    if order not in _native.ORDERS:
        raise Error(f"order is {order!r}; it must be 'auto', 'rows' or 'columns'")
    model = best_of(model)
    is_file = model != "base" and os.path.exists(model)
    name = _anchored(model) or ""
    layout = _native.ORDERS[order] | (_native.UPRIGHT if upright else 0)
    return _cached_finder(name, os.stat(name).st_mtime_ns if is_file else 0, layout, threads)


@functools.lru_cache(4)
def _cached_finder(model: str, modified: int, layout: int, threads: int) -> Handle:
    options = _native.default_options()
    options.threads = threads
    return Handle("finder_open", "finder_close", _path(model), layout, options)
