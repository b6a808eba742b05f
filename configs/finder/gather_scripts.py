"""Adds the fonts of other scripts to those of the base model in FONTS, on Debian 12."""

import re
import shutil
import sys
from pathlib import Path

from type_case import letters_of

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "base"))
from gather_fonts import unpack  # noqa: E402


def gather_listed(fonts: Path, packages: Path) -> None:
    for row in (HERE / "fonts.txt").read_text().splitlines()[1:]:
        script, *names = row.split()
        (fonts / script).mkdir(exist_ok=True)
        for name in names:
            package, pattern = (
                (name, "*.[ot]t[fc]") if name.startswith("fonts-") else ("fonts-noto-core", name)
            )
            for file in unpack(package, packages).rglob(pattern):
                if not file.is_symlink():
                    shutil.copyfile(file, fonts / script / file.name)


def gather_others(fonts: Path, packages: Path) -> None:
    """Noto's other scripts, except those that are kept unseen for the benchmark."""
    unseen = (HERE / "unseen_scripts.txt").read_text().split()
    listed = {file.name for file in fonts.glob("*/*")}
    left_out = re.compile("|".join([*unseen, "Display", "Math", "Symbols", r"Tifinagh\w"]))
    (fonts / "other").mkdir(exist_ok=True)
    for file in unpack("fonts-noto-core", packages).rglob("Noto*.ttf"):
        is_wanted = file.name not in listed and not left_out.search(file.name)
        if is_wanted and not re.match("NotoS(ans|erif)-", file.name) and len(letters_of(file)) > 17:
            shutil.copyfile(file, fonts / "other" / file.name)


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    unpacked = folder.with_name("font-packages")
    unpacked.mkdir(exist_ok=True)
    gather_listed(folder, unpacked)
    gather_others(folder, unpacked)
