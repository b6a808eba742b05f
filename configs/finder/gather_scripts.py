"""Adds the fonts of fonts.txt to those of the base model in FONTS, on Debian 12."""

import shutil
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "base"))
from gather_fonts import unpack  # noqa: E402


def gather(fonts: Path) -> None:
    packages = fonts.with_name("font-packages")
    packages.mkdir(exist_ok=True)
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


if __name__ == "__main__":
    gather(Path(sys.argv[1]).resolve())
