"""Turns whatever holds an image into a crnn_image. NumPy and Pillow are never required."""

import io
import os
import sys
from typing import IO, Any, NamedTuple, Protocol, TypeAlias

from . import _native


class Pixels(Protocol):
    """A NumPy array of uint8 in grey, RGB or RGBA; or a Pillow image."""

    @property
    def __array_interface__(self) -> Any: ...


FilePath: TypeAlias = str | os.PathLike[str]
Image: TypeAlias = FilePath | bytes | bytearray | memoryview | IO[bytes] | Pixels


class Source(NamedTuple):
    """A crnn_image that can be kept and pickled."""

    format: int
    data: bytes
    width: int = 0
    height: int = 0

    def to_native(self) -> _native.Image:
        return _native.Image(self.format, self.data, len(self.data), self.width, self.height)

    def anchored(self) -> "Source":
        """It names the same file after a change of the working folder."""
        is_path = self.format == _native.PATH
        return self._replace(data=os.path.join(os.getcwdb(), self.data)) if is_path else self


_FORMATS = {1: _native.GREY, 3: _native.RGB, 4: _native.RGBA}


def _is_instance(value: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_one_image(value: object) -> bool:
    plain = isinstance(value, str | os.PathLike | bytes | bytearray | memoryview)
    return (
        plain
        or hasattr(value, "read")
        or _is_instance(value, "numpy", "ndarray")
        or _is_instance(value, "PIL.Image", "Image")
    )


def _from_array(array: Any) -> Source:
    if array.dtype != "uint8":
        raise TypeError(f"the array is of {array.dtype}; scale it to uint8, from 0 to 255")
    channels = 1 if array.ndim == 2 else array.shape[2] if array.ndim == 3 else 0
    if channels not in _FORMATS:
        raise TypeError(
            f"the array's shape is {array.shape}, and not (height, width) or (height, width, 1, 3"
            " or 4); give several images as a list"
        )
    return Source(_FORMATS[channels], array.tobytes(), array.shape[1], array.shape[0])


def _from_pillow(image: Any) -> Source:
    from PIL import ImageOps

    image = ImageOps.exif_transpose(image)
    if image.mode in ("I", "F") or image.mode.startswith("I;16"):
        # Pillow would clip these to 8 bits, where the library scales them.
        file = io.BytesIO()
        image.convert("F").save(file, "TIFF")
        return Source(_native.ENCODED, file.getvalue())
    clear = "transparency" in image.info or image.mode in ("RGBA", "RGBa", "LA", "PA")
    image = image.convert("RGBA" if clear else "L" if image.mode in ("1", "L") else "RGB")
    return Source(_FORMATS[len(image.mode)], image.tobytes(), *image.size)


def to_source(image: Image) -> Source:
    """Raises Error for a Pillow image whose file is damaged."""
    if isinstance(image, str | os.PathLike):
        return Source(_native.PATH, _native.c_string(os.fsencode(image)))
    if isinstance(image, bytes | bytearray | memoryview):
        return Source(_native.ENCODED, bytes(image))
    if _is_instance(image, "PIL.Image", "Image"):
        try:
            return _from_pillow(image)
        except (OSError, SyntaxError) as error:  # Pillow decodes only now.
            raise _native.Error(f"the Pillow image cannot be decoded: {error}") from error
    if _is_instance(image, "numpy", "ndarray"):
        return _from_array(image)
    if hasattr(image, "read"):
        if isinstance(image, io.TextIOBase):
            raise TypeError('the file is open for text; open it with "rb"')
        if getattr(image, "seekable", bool)():
            image.seek(0)  # type: ignore[union-attr]
        return Source(_native.ENCODED, image.read())
    raise TypeError(
        "an image is a path, an open file or its bytes, a NumPy array or a Pillow image,"
        f" not {type(image).__name__}"
    )
