"""Turns whatever holds an image into a crnn_image. NumPy and Pillow are never required."""

import io
import os
import sys
from typing import Any, Protocol, TypeAlias

from . import _native


class Pixels(Protocol):
    """A NumPy array of uint8 in grey, RGB or RGBA; or a Pillow image."""

    @property
    def __array_interface__(self) -> Any: ...


Image: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | Pixels

_FORMATS = {1: _native.GREY, 3: _native.RGB, 4: _native.RGBA}


def _is_instance(value: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_one_image(value: object) -> bool:
    plain = isinstance(value, str | os.PathLike | bytes | bytearray | memoryview)
    return (
        plain
        or _is_instance(value, "numpy", "ndarray")
        or _is_instance(value, "PIL.Image", "Image")
    )


def _encoded(content: bytes) -> _native.Image:
    return _native.Image(_native.ENCODED, content, len(content))


def _from_array(array: Any) -> _native.Image:
    if array.dtype != "uint8":
        raise TypeError(f"the array is of {array.dtype}; scale it to uint8, from 0 to 255")
    channels = 1 if array.ndim == 2 else array.shape[2] if array.ndim == 3 else 0
    if channels not in _FORMATS:
        raise TypeError(
            f"the array's shape is {array.shape}, and not (height, width) or (height, width, 1, 3"
            " or 4); give several images as a list"
        )
    return _native.Image(_FORMATS[channels], array.tobytes(), 0, array.shape[1], array.shape[0])


def _from_pillow(image: Any) -> _native.Image:
    from PIL import ImageOps

    image = ImageOps.exif_transpose(image)
    if image.mode in ("I", "F") or image.mode.startswith("I;16"):
        # Pillow would clip these to 8 bits, where the library scales them.
        file = io.BytesIO()
        image.convert("F").save(file, "TIFF")
        return _encoded(file.getvalue())
    clear = "transparency" in image.info or image.mode in ("RGBA", "RGBa", "LA", "PA")
    image = image.convert("RGBA" if clear else "L" if image.mode in ("1", "L") else "RGB")
    return _native.Image(_FORMATS[len(image.mode)], image.tobytes(), 0, *image.size)


def to_native(image: Image) -> _native.Image:
    if isinstance(image, str | os.PathLike):
        return _native.Image(_native.PATH, _native.c_string(os.fsencode(image)))
    if isinstance(image, bytes | bytearray | memoryview):
        return _encoded(bytes(image))
    if _is_instance(image, "PIL.Image", "Image"):
        return _from_pillow(image)
    if _is_instance(image, "numpy", "ndarray"):
        return _from_array(image)
    raise TypeError(
        "an image is a path, a file's bytes, a NumPy array or a Pillow image,"
        f" not {type(image).__name__}"
    )
