import ctypes
import logging
import os
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, overload

from . import _native
from ._images import Image, is_one_image, to_native
from ._native import Error, c_string, check, library

FilePath: TypeAlias = str | os.PathLike[str]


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
    return None if text is None else c_string(text.encode())


def _forward_to_logging(is_warning: int, message: bytes, _: object) -> None:
    level = logging.WARNING if is_warning else logging.INFO
    logging.getLogger("crnn").log(level, "%s", message.decode(errors="replace"))


_log = _native.Log(_forward_to_logging)


def _close_with(owner: object, close: Callable[..., None], handle: ctypes.c_void_p) -> None:
    # Not at exit, when a daemon thread may still be reading. The stubs lack this property.
    weakref.finalize(owner, close, handle).atexit = False  # type: ignore[misc]


class Decoder:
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
    ) -> None:
        options = _native.DecoderOptions()
        library.crnn_decoder_options_init(options, ctypes.sizeof(options))
        options.beam, options.n_best = beam or 0, n_best
        options.lm, options.words = _path(lm), _path(words)
        options.allow, options.block = _text(allow), _text(block)
        options.lang = _text(lang if lang is None or isinstance(lang, str) else ",".join(lang))
        if lm_weight is not None:
            options.lm_weight = lm_weight
        if lm_bonus is not None:
            options.lm_bonus = lm_bonus
        self._handle = ctypes.c_void_p()
        check(library.crnn_decoder_open(reader._handle, options, self._handle))
        _close_with(self, library.crnn_decoder_close, self._handle)


class Reader:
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
        options = _native.Options()
        library.crnn_options_init(options, ctypes.sizeof(options))
        options.threads, options.precision = threads or 0, _native.PRECISIONS[precision]
        options.charset, options.height, options.log = _path(charset), height or 0, _log
        self._handle = ctypes.c_void_p()
        if isinstance(model, bytes):
            check(library.crnn_open_memory(model, len(model), options, self._handle))
        else:
            check(library.crnn_open(_path(model), options, self._handle))
        _close_with(self, library.crnn_close, self._handle)
        self.charset: str = library.crnn_charset(self._handle).decode()

    @overload
    def read(  # type: ignore[overload-overlap]
        self,
        images: Image,
        decoder: Decoder | None = ...,
        *,
        errors: Literal["raise", "keep"] = ...,
    ) -> Reading: ...

    @overload
    def read(
        self,
        images: Iterable[Image],
        decoder: Decoder | None = ...,
        *,
        errors: Literal["raise", "keep"] = ...,
    ) -> list[Reading]: ...

    def read(
        self, images: Any, decoder: Decoder | None = None, *, errors: str = "raise"
    ) -> Reading | list[Reading]:
        """Reads the line in one image, or in each of several, which is faster.

        An image that cannot be read raises `Error`. With `errors="keep"` its reading has the
        `error` instead, and the others are not lost.
        """
        if errors not in ("raise", "keep"):
            raise Error(f"errors is {errors!r}; it must be 'raise' or 'keep'")
        alone = is_one_image(images)
        inputs = [to_native(image) for image in ([images] if alone else images)]
        results = ctypes.c_void_p()
        array = (_native.Image * len(inputs))(*inputs)
        check(
            library.crnn_read(
                self._handle, decoder and decoder._handle, array, len(inputs), results
            )
        )
        try:
            lines = (library.crnn_results_line(results, i) for i in range(len(inputs)))
            readings = [_to_reading(line.contents) for line in lines]
        finally:
            library.crnn_results_free(results)
        for reading in readings:
            if reading.error and errors == "raise":
                raise Error(reading.error)
        return readings[0] if alone else readings
