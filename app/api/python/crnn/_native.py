"""crnn.h, as ctypes sees it. ctypes releases the GIL during each call."""

import ctypes
import logging
import weakref
from ctypes import POINTER, c_char_p, c_double, c_float, c_int, c_size_t, c_ssize_t, c_void_p
from pathlib import Path

OK, BAD_ARGUMENT, BAD_INPUT, OUT_OF_MEMORY, FAILED = range(5)
PRECISIONS = {"auto": 0, "fp32": 1, "int8": 2}
ORDERS = {"auto": 0, "rows": 1, "columns": 2}
UPRIGHT = 256
PATH, ENCODED, GREY, RGB, BGR, RGBA, BGRA = range(7)

Log = ctypes.CFUNCTYPE(None, c_int, c_char_p, c_void_p)


class Error(ValueError):
    """A model, an image or an option that cannot be used. The message says why."""


class Options(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("threads", c_int),
        ("precision", c_int),
        ("charset", c_char_p),
        ("height", c_int),
        ("log", Log),
        ("log_data", c_void_p),
    ]


class DecoderOptions(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("beam", c_int),
        ("n_best", c_int),
        ("lm", c_char_p),
        ("lm_weight", c_double),
        ("lm_bonus", c_double),
        ("words", c_char_p),
        ("allow", c_char_p),
        ("block", c_char_p),
        ("lang", c_char_p),
        ("pattern", c_char_p),
    ]


class Image(ctypes.Structure):
    _fields_ = [
        ("format", c_int),
        ("data", c_char_p),
        ("size", c_size_t),
        ("width", c_int),
        ("height", c_int),
        ("stride", c_ssize_t),
    ]


class Character(ctypes.Structure):
    _fields_ = [("code_point", ctypes.c_uint32), ("confidence", c_float), ("x", c_int)]


class Alternative(ctypes.Structure):
    _fields_ = [("text", c_char_p), ("confidence", c_double), ("score", c_double)]


class Line(ctypes.Structure):
    _fields_ = [
        ("error", c_char_p),
        ("text", c_char_p),
        ("confidence", c_float),
        ("calibrated_confidence", c_float),
        ("characters", POINTER(Character)),
        ("character_count", c_size_t),
        ("alternatives", POINTER(Alternative)),
        ("alternative_count", c_size_t),
    ]


class Box(ctypes.Structure):
    _fields_ = [("x", c_int), ("y", c_int), ("width", c_int), ("height", c_int)]


class Point(ctypes.Structure):
    _fields_ = [("x", c_double), ("y", c_double)]


class Word(ctypes.Structure):
    _fields_ = [("text", c_char_p), ("confidence", c_float), ("box", Box)]


class PageLine(ctypes.Structure):
    _fields_ = [
        ("text", c_char_p),
        ("confidence", c_float),
        ("calibrated_confidence", c_float),
        ("block", c_int),
        ("box", Box),
        ("baseline", POINTER(Point)),
        ("baseline_count", c_size_t),
        ("outline", POINTER(Point)),
        ("outline_count", c_size_t),
        ("words", POINTER(Word)),
        ("word_count", c_size_t),
    ]


class PageInfo(ctypes.Structure):
    _fields_ = [
        ("text", c_char_p),
        ("number", c_int),
        ("width", c_int),
        ("height", c_int),
        ("line_count", c_size_t),
    ]


library = ctypes.CDLL(str(Path(__file__).with_name("native") / "lib/libcrnn.so.1"))


def _declare(name: str, result: type | None, *arguments: type) -> None:
    function = getattr(library, f"crnn_{name}")
    function.restype, function.argtypes = result, arguments


_declare("last_error", c_char_p)
_declare("version", c_char_p)
_declare("options_init", None, POINTER(Options), c_size_t)
_declare("open", c_int, c_char_p, POINTER(Options), POINTER(c_void_p))
_declare("open_memory", c_int, c_char_p, c_size_t, POINTER(Options), POINTER(c_void_p))
_declare("close", None, c_void_p)
_declare("charset", c_char_p, c_void_p)
_declare("decoder_options_init", None, POINTER(DecoderOptions), c_size_t)
_declare("decoder_open", c_int, c_void_p, POINTER(DecoderOptions), POINTER(c_void_p))
_declare("decoder_close", None, c_void_p)
_declare("read", c_int, c_void_p, c_void_p, POINTER(Image), c_size_t, POINTER(c_void_p))
_declare("results_line", POINTER(Line), c_void_p, c_size_t)
_declare("results_free", None, c_void_p)
_declare("finder_open", c_int, c_char_p, c_int, POINTER(Options), POINTER(c_void_p))
_declare("finder_close", None, c_void_p)
_declare("document_open", c_int, POINTER(Image), POINTER(c_void_p))
_declare("document_pages", c_size_t, c_void_p)
_declare("document_close", None, c_void_p)
_declare("read_page", c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_size_t, POINTER(c_void_p))
_declare("page_info_of", POINTER(PageInfo), c_void_p)
_declare("page_line_at", POINTER(PageLine), c_void_p, c_size_t)
_declare("page_free", None, c_void_p)
_declare("save_pages", c_int, POINTER(c_void_p), c_size_t, c_char_p, c_char_p, POINTER(Options))
_declare("page_picture", c_int, c_void_p, c_int, POINTER(c_void_p))
_declare("page_pack", c_int, c_void_p, POINTER(c_void_p))
_declare("page_unpack", c_int, c_void_p, c_char_p, c_size_t, POINTER(c_void_p))
_declare("bytes_data", c_void_p, c_void_p, POINTER(c_size_t))
_declare("bytes_free", None, c_void_p)


def check(status: int) -> None:
    if status != OK:
        kind = {OUT_OF_MEMORY: MemoryError, FAILED: RuntimeError}.get(status, Error)
        raise kind(library.crnn_last_error().decode(errors="replace"))


def c_string(text: bytes) -> bytes:
    if b"\0" in text:
        raise Error(f"{text!r} has a null character")
    return text


class Handle:
    """What a function of the library made. It is freed with this object, or by `with`."""

    def __init__(self, make: str, free: str, *arguments: object) -> None:
        self._as_parameter_ = c_void_p()
        check(getattr(library, f"crnn_{make}")(*arguments, self._as_parameter_))
        self._free = weakref.finalize(self, getattr(library, f"crnn_{free}"), self._as_parameter_)
        # Not at exit, when a daemon thread may still be reading. The stubs lack this property.
        self._free.atexit = False  # type: ignore[misc]

    def __enter__(self) -> "Handle":
        return self

    def __exit__(self, *_: object) -> None:
        self._free()


def bytes_from(function: str, *arguments: object) -> bytes:
    with Handle(function, "bytes_free", *arguments) as handle:
        size = c_size_t()
        return ctypes.string_at(library.crnn_bytes_data(handle, size), size.value)


def _log(is_warning: int, message: bytes, _: object) -> None:
    level = logging.WARNING if is_warning else logging.INFO
    logging.getLogger("crnn").log(level, "%s", message.decode(errors="replace"))


_forward_to_logging = Log(_log)  # The library calls it for as long as the process lives.


def default_options() -> Options:
    options = Options()
    library.crnn_options_init(options, ctypes.sizeof(options))
    options.log = _forward_to_logging
    return options
