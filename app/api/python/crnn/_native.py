"""crnn.h, as ctypes sees it. ctypes releases the GIL during each call."""

import ctypes
from ctypes import POINTER, c_char_p, c_double, c_float, c_int, c_size_t, c_ssize_t, c_void_p
from pathlib import Path

OK, BAD_ARGUMENT, BAD_INPUT, OUT_OF_MEMORY, FAILED = range(5)
PRECISIONS = {"auto": 0, "fp32": 1, "int8": 2}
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


library = ctypes.CDLL(str(Path(__file__).with_name("lib") / "libcrnn.so.1"))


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


def check(status: int) -> None:
    if status != OK:
        kind = {OUT_OF_MEMORY: MemoryError, FAILED: RuntimeError}.get(status, Error)
        raise kind(library.crnn_last_error().decode(errors="replace"))


def c_string(text: bytes) -> bytes:
    if b"\0" in text:
        raise Error(f"{text!r} has a null character")
    return text
