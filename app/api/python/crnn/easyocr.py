"""Our reader behind EasyOCR's detector.

    ocr = easyocr.Reader(["ru"], recognizer=False)
    ocr.recognize = crnn.easyocr.Recognizer("best.safetensors").recognize
    ocr.readtext("page.png")

EasyOCR is imported only for what is more than upright boxes on a grey array.
"""

import json
import logging
from collections.abc import Sequence
from typing import Any

from . import Decoder, Error, Reader
from ._images import FilePath

Corners = Sequence[Sequence[float]]


def _utils() -> Any:
    from easyocr import utils

    return utils


def _cut(grey: Any, upright: Sequence[Sequence[int]], free: Sequence[Corners]) -> list[Any]:
    """(corners, pixels) for each box that has any."""
    height, width = grey.shape
    crops: list[Any] = []
    for box in upright:
        left, right = max(0, box[0]), max(0, min(box[1], width))
        top, bottom = max(0, box[2]), max(0, min(box[3], height))
        corners = [[left, top], [right, top], [right, bottom], [left, bottom]]
        crops.append((corners, grey[top:bottom, left:right]))
    for corners_given in free:
        import numpy

        points = numpy.array(corners_given, dtype="float32")
        crops.append((corners_given, _utils().four_point_transform(grey, points)))
    return [crop for crop in crops if crop[1].size > 0]


def _literally(characters: str) -> str:
    """In an order that cannot be taken for a preset or a range."""
    return "".join(sorted(set(characters), key=lambda c: (c == "-", c)))


def _formatted(result: Sequence[Any], output_format: str) -> Any:
    record = dict(zip(("boxes", "text", "confident"), result, strict=False))
    if output_format == "dict":
        return record
    record["boxes"] = [[int(value) for value in corner] for corner in record["boxes"]]
    return json.dumps(record, ensure_ascii=False)


class Recognizer:
    """`direction` orders the boxes of a paragraph: "ltr" or "rtl"."""

    def __init__(self, model: Reader | FilePath, direction: str = "ltr") -> None:
        self.reader = model if isinstance(model, Reader) else Reader(model)
        self.direction = direction

    def recognize(
        self,
        img_cv_grey: Any,
        horizontal_list: Sequence[Sequence[int]] | None = None,
        free_list: Sequence[Corners] | None = None,
        decoder: str = "greedy",
        beamWidth: int = 5,
        batch_size: int = 1,
        workers: int = 0,
        allowlist: str | None = None,
        blocklist: str | None = None,
        detail: int = 1,
        rotation_info: Sequence[float] | None = None,
        paragraph: bool = False,
        contrast_ths: float = 0.1,
        adjust_contrast: float = 0.5,
        filter_ths: float = 0.003,
        y_ths: float = 0.5,
        x_ths: float = 1.0,
        reformat: bool = True,
        output_format: str = "standard",
    ) -> list[Any]:
        """As `easyocr.Reader.recognize`. Batching and contrast are the model's affair, so
        `batch_size`, `workers`, `contrast_ths`, `adjust_contrast` and `filter_ths` do nothing."""
        if decoder not in ("greedy", "beamsearch"):
            raise Error(f"decoder is {decoder!r}; for a word list, use crnn.Decoder(words=...)")
        grey = img_cv_grey
        if reformat and getattr(grey, "ndim", None) != 2:
            grey = _utils().reformat_input(grey)[1]
        if horizontal_list is None and free_list is None:
            horizontal_list = [[0, grey.shape[1], 0, grey.shape[0]]]
        crops = _cut(
            grey,
            [] if horizontal_list is None else horizontal_list,
            [] if free_list is None else free_list,
        )
        turned = _utils().make_rotated_img_list(rotation_info, crops) if rotation_info else crops
        decoding = Decoder(
            self.reader,
            beam=beamWidth if decoder == "beamsearch" else None,
            allow=_literally(allowlist) if allowlist else None,
            block=_literally(blocklist) if blocklist and not allowlist else None,
        )
        readings = self.reader.read([pixels for _, pixels in turned], decoding, errors="keep")
        for error in filter(None, (reading.error for reading in readings)):
            logging.getLogger("crnn").warning("a box is left unread: %s", error)
        results: list[Any] = []
        for i, (corners, _) in enumerate(crops):
            # A line on its side is often read as nothing, with confidence.
            best = max(readings[i :: len(crops)], key=lambda r: (bool(r.text), r.confidence))
            results.append((corners, best.text, best.confidence if best.text else 0.0))

        if paragraph:
            results = _utils().get_paragraph(results, x_ths, y_ths, self.direction)
        if detail == 0:
            return [result[1] for result in results]
        if output_format in ("dict", "json"):
            return [_formatted(result, output_format) for result in results]
        if output_format == "free_merge":
            return list(_utils().merge_to_free(results, free_list))
        return results
