"""Installs other OCR programs into .env/ when they are first needed, and runs them."""

import json
import subprocess
import sys
import venv
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "support"))
from runs import ROOT  # noqa: E402

PACKAGES = {
    "ppocr": ["rapidocr", "onnxruntime"],
    "kraken": ["kraken"],
    "runtimes": ["nncf", "onnx", "onnxruntime", "opencv-python-headless==4.*", "openvino"],
}


@cache
def tesseract_folder():
    """The build on conda-forge comes with every language."""
    install = 'root="$0" && source "$root/scripts/env/activate.sh" && install_env tesseract'
    subprocess.run(["bash", "-ec", install, ROOT], check=True)
    return ROOT / ".env/tesseract"


def run_tesseract(image, language, *options):
    folder = tesseract_folder()
    return subprocess.check_output(
        [folder / "bin/tesseract", image, "-", "-l", language, *options],
        env={"OMP_THREAD_LIMIT": "1", "TESSDATA_PREFIX": str(folder / "share/tessdata")},
        text=True,
        stderr=subprocess.DEVNULL,
    )


@cache
def python_with(peer):
    python = ROOT / f".env/{peer}/bin/python"
    if not python.exists():
        venv.create(python.parents[1], with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-q", *PACKAGES[peer]], check=True)
    return python


def run_script(peer, script, images):
    """The script gets the images' names on standard input, and prints JSON as its last line."""
    listing = "".join(f"{image}\n" for image in images)
    command = [python_with(peer), HERE / script, peer]
    return json.loads(subprocess.check_output(command, input=listing, text=True).splitlines()[-1])
