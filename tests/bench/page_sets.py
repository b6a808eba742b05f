"""The sets of pages that the line finder is measured on, and never trained on."""

import shutil
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

from base_model import COSSACK, HOOKER, SROIE, check_out, receipt_lines
from PIL import Image

from page_files import alto, box

FRENCH = "FoNDUE-HTR/FONDUE-FR-MSS-18", "e07c45a6ca0a5ba6a479d216f6d3eaf17a458d76"
HPGTR = "vivianpl/HPGTR", "887f7d4beff119fe98857b7ad8d45b3feddc5d66"
# No choice in the finder was made by looking at these two.
RUSSIAN = "mary-lev/historical-ocr-analysis", "96afb3ed74b29d53b846ac3530ad694c30a8136a"
ENGLISH = "FoNDUE-HTR/FONDUE-EN-PRINT-20", "a752991254908a77080d029e5dbf62bc15f22361"


def scans_in(folder):
    return [
        scan
        for scan in sorted(folder.iterdir())
        if scan.suffix in (".jpg", ".jpeg", ".png") and scan.with_suffix(".xml").exists()
    ]


def write_receipts(clones, folder):
    check_out(clones / SROIE[0], SROIE[1], r"data/box/.*", 6, folder)
    for table in sorted(folder.glob("*.csv"))[:100]:
        lines = [
            (escape(text, {'"': "&quot;"}), box(*edges), []) for text, edges in receipt_lines(table)
        ]
        scan = table.with_suffix(".jpg")
        table.with_suffix(".xml").write_text(
            alto(lines, Image.open(scan).size).replace("scan.png", scan.name)
        )


def write_greek(clones, folder):
    check_out(clones / HPGTR[0], HPGTR[1], r".*\.(jpg|zip)", 1, folder)
    with zipfile.ZipFile(folder / "alto.zip") as archive:
        for name in archive.namelist():
            (folder / Path(name).name).write_bytes(archive.read(name))


def gather_sets(data, clones, out):
    """Each set's folder, with nothing in it but pairs of a scan and its XML."""
    writers = {
        "NuBIS": lambda folder: shutil.copytree(data / "nubis/val", folder),
        "Peraire": lambda folder: shutil.copytree(data / "peraire/val", folder),
        "Cossack": lambda folder: check_out(clones / COSSACK[0], COSSACK[1], r".*\.xml", 1, folder),
        "Hooker": lambda folder: check_out(clones / HOOKER[0], HOOKER[1], r".*\.xml", 12, folder),
        "FONDUE-FR-MSS-18": lambda folder: check_out(
            clones / FRENCH[0], FRENCH[1], r"data/.*\.xml", 6, folder
        ),
        "HPGTR": lambda folder: write_greek(clones, folder),
        "SROIE": lambda folder: write_receipts(clones, folder),
        "historical-ocr-analysis": lambda folder: check_out(
            clones / RUSSIAN[0], RUSSIAN[1], r"dist/data/xml/.*", 3, folder
        ),
        "FONDUE-EN-PRINT-20": lambda folder: check_out(
            clones / ENGLISH[0], ENGLISH[1], r"data/.*\.xml", 1, folder
        ),
    }
    for name, write in writers.items():
        if not (out / name).exists():
            write(out / name)
            kept = {
                file for scan in scans_in(out / name) for file in (scan, scan.with_suffix(".xml"))
            }
            for file in set((out / name).iterdir()) - kept:
                file.unlink()
    return {name: out / name for name in writers}
