"""Gathers the fonts of fonts.txt into OUT/STYLE/, on Debian 12. Nothing is installed.

OUT/italic/ gets the lighter italics again. Their letters have a hand's shapes, so they make up for
the few handwriting fonts in Cyrillic and Greek.
"""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from fontTools.ttLib import TTFont
from PIL import ImageFont

HERE = Path(__file__).resolve().parent
MOST_UPRIGHT = 5  # Of one family's styles. More would only make a run slower to start.
# Some packages hold several of our styles, and a family's name tells them apart.
STYLE_BY_NAME = {"typewriter": "Mono|Typewriter|Cursor", "sans": "Sans|Heros|Adventor|Gothic"}


def rows(name: str) -> list[list[str]]:
    return [row.split() for row in (HERE / name).read_text().splitlines() if row[:1] != "#"]


def unpack(package: str, work: Path) -> Path:
    if (work / package).exists():
        return work / package
    folder = Path(tempfile.mkdtemp(dir=work))
    if package.startswith("fontpkg-"):
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--only-binary=:all:", package], cwd=folder, check=True)
        with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
            wheel.extractall(folder)
    else:
        subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
        subprocess.run(["dpkg", "--extract", next(folder.glob("*.deb")), folder], check=True)
    return folder.rename(work / package)


@cache
def fonts_in(package: str, work: Path) -> list[Path]:
    unwanted = [row[0] for row in rows("not_fonts.txt")]
    files = (file for file in unpack(package, work).rglob("*.[ot]tf") if not file.is_symlink())
    return sorted(file for file in files if not any(map(file.match, unwanted)))


def listed_fonts(work: Path) -> Iterator[tuple[str, Path]]:
    for style, source, *names in rows("fonts.txt"):
        for name in names:
            if source == "texlive":
                every = fonts_in("texlive-fonts-extra", work)
                files = [file for file in every if file.parent.name == name or file.match(name)]
            else:
                files = fonts_in(("fonts-" if source == "debian" else "fontpkg-") + name, work)
            if not files:
                raise SystemExit(f"error: fonts.txt: {name} has no font")
            yield from ((style, file) for file in files)


def has_small_letters(font: ImageFont.FreeTypeFont, file: Path) -> bool:
    """Where capitals stand in for them, a p does not reach below the baseline."""
    characters = TTFont(file, lazy=True).getBestCmap() or {}
    depths = [font.getbbox(p, anchor="ls")[3] for p in "pрρ" if ord(p) in characters]
    return bool(depths) and min(depths) > 5


def is_sloped(file: Path) -> bool:
    return bool(re.search("Ital|Obli|Slant", ImageFont.truetype(file).getname()[1] or ""))


def gather(out: Path, work: Path) -> None:
    families: dict[tuple[str, str], dict[str, Path]] = defaultdict(dict)
    for style, file in listed_fonts(work):
        font = ImageFont.truetype(file, 100, layout_engine=ImageFont.Layout.BASIC)
        family, face = (name or "" for name in font.getname())
        if style != "slavonic" and not has_small_letters(font, file):
            continue
        if style in ("serif", "sans", "typewriter"):
            named = (key for key, pattern in STYLE_BY_NAME.items() if re.search(pattern, family))
            own = next(named, "serif" if "Serif" in family else style)
            # A package that is listed under several styles gives each family to the first.
            style = next((key for key, name in families if name == family and key != "italic"), own)
        families[style, family][file.name] = file
        if style == "serif" and face in ("Italic", "Light Italic", "Regular Italic"):
            families["italic", family][file.name] = file
    for (style, _), files in families.items():
        (out / style).mkdir(parents=True, exist_ok=True)
        # The shortest names are the plain styles. The rest are drawn by a hash of their names.
        by_length = sorted(files, key=lambda name: (len(name), name))
        others = sorted(by_length[3:], key=lambda name: hashlib.sha256(name.encode()).digest())
        chosen = by_length[:3] + others
        sloped = [name for name in chosen if is_sloped(files[name])]
        upright = [name for name in chosen if name not in sloped][:MOST_UPRIGHT]
        # Half of all styles are italic, and far less of all text.
        for name in upright + sloped[: max(1, len(upright) // 2)]:
            shutil.copyfile(files[name], out / style / name)


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    packages = target.with_name("font-packages")  # Kept, so that a change of the list is quick.
    packages.mkdir(exist_ok=True)
    gathered = Path(tempfile.mkdtemp(dir=packages))
    gather(gathered, packages)
    gathered.rename(target)
