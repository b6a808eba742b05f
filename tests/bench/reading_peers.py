"""What reading.py times beside crnn. It prints the lines per second and the texts, as JSON.

Usage: reading_peers.py PEER EXPORTS THREADS, with the images' paths on standard input.
Each runs a line to a thread, the fastest way for all of them: their graphs have no mask, so lines
of different widths cannot share a batch. Loading and a first pass are not timed.
"""

import json
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np

CALIBRATION_LINES = 32


class Export:
    def __init__(self, folder, files):
        import onnx

        self.folder, self.path, self.files = folder, folder / "crnn_model.onnx", files
        metadata = {item.key: item.value for item in onnx.load(self.path).metadata_props}
        self.classes = np.array(["", *json.loads(metadata["charset"])], dtype=object)
        self.height = json.loads(metadata["preprocessing"])["height"]

    def load(self, file):
        image = cv2.imread(file, cv2.IMREAD_GRAYSCALE)
        size = int(self.height * image.shape[1] / image.shape[0] + 0.5), self.height
        method = cv2.INTER_AREA if self.height < image.shape[0] else cv2.INTER_LINEAR
        line = cv2.resize(image, size, interpolation=method)
        line = cv2.copyMakeBorder(line, 0, 0, 0, self.height // 4, cv2.BORDER_REPLICATE)
        return line[None, None] * np.float32(1 / 127.5) - 1

    def samples(self):
        return [self.load(file) for file in self.files[:: len(self.files) // CALIBRATION_LINES]]

    def reader(self, network):
        def read(file):
            best = network(self.load(file))[0].argmax(1)
            return "".join(self.classes[best[np.diff(best, prepend=0) != 0]])

        return read


def onnx_runtime(export, precision, _):
    import onnxruntime
    from onnxruntime import quantization

    path = export.path if precision == "fp32" else export.folder / "ort-int8.onnx"
    if not path.exists():
        # Convolutions with calibrated scales, and the LSTM, which has only a dynamic form.
        class Samples(quantization.CalibrationDataReader):
            inputs = iter({"image": image} for image in export.samples())

            def get_next(self):
                return next(self.inputs, None)

        half_way = export.folder / "ort-half-way.onnx"
        quantization.quant_pre_process(export.path, half_way, skip_symbolic_shape=True)
        quantization.quantize_static(
            *[half_way, half_way, Samples(), quantization.QuantFormat.QOperator],
            op_types_to_quantize=["Conv", "Relu", "MaxPool"],
            per_channel=True,
            activation_type=quantization.QuantType.QUInt8,
        )
        quantization.quantize_dynamic(
            half_way, path, ["LSTM", "MatMul"], extra_options={"DefaultTensorType": 1}
        )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    return export.reader(lambda image: session.run(None, {"image": image})[0])


def openvino(export, precision, threads):
    import openvino as ov

    core, quantized = ov.Core(), export.folder / "openvino-int8.xml"
    if precision.startswith("int8") and not quantized.exists():
        import nncf

        # Convolutions alone: its CPU plugin cannot load a quantised LSTM of two directions.
        network = nncf.quantize(
            core.read_model(export.path),
            nncf.Dataset(export.samples()),
            ignored_scope=nncf.IgnoredScope(
                types=["LSTMSequence", "MatMul", "Add"], validate=False
            ),
        )
        ov.save_model(network, quantized, compress_to_fp16=False)
    settings = {"NUM_STREAMS": threads, "INFERENCE_NUM_THREADS": threads}
    settings["INFERENCE_PRECISION_HINT"] = "bf16" if precision.endswith("bf16") else "f32"
    compiled = core.compile_model(
        quantized if precision.startswith("int8") else export.path, "CPU", settings
    )
    own = threading.local()

    def network(image):
        if not hasattr(own, "request"):
            own.request = compiled.create_infer_request()
        return own.request.infer(image, share_inputs=True, share_outputs=True)[0]

    return export.reader(network)


def easyocr(export, _, __):
    """As it comes, but for its second try at unsure lines, which a trained model seldom needs."""
    import easyocr
    import torch

    torch.set_num_threads(1)
    folders = dict.fromkeys(
        ["model_storage_directory", "user_network_directory"], str(export.folder)
    )
    reader = easyocr.Reader(
        ["en"], gpu=False, recog_network="crnn_model", detector=False, verbose=False, **folders
    )
    return lambda file: reader.recognize(cv2.imread(file, cv2.IMREAD_GRAYSCALE), contrast_ths=0)[0][
        1
    ]


def main(peer, folder, threads):
    cv2.setNumThreads(0)
    files = sys.stdin.read().splitlines()
    name, precision = peer.split()
    opened = {"ORT": onnx_runtime, "OpenVINO": openvino, "Reader": easyocr}[name]
    read = opened(Export(Path(folder), files), precision, int(threads))
    with ThreadPoolExecutor(int(threads)) as workers:
        list(workers.map(read, files[:20]))
        start = time.perf_counter()
        texts = list(workers.map(read, files))
    print(
        json.dumps({"rate": len(files) / (time.perf_counter() - start), "texts": texts}), flush=True
    )
    os._exit(0)  # OpenVINO can hang as Python shuts down.


if __name__ == "__main__":
    main(*sys.argv[1:])
