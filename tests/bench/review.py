"""Measures `crnn review`: finding wrong labels, their harm, the order of new lines, and the waits.

DATA holds slavonic/, greek/, nubis/ and peraire/, each with train/ and val/. Run it with
.env/tools/bin/python, after scripts/test.sh, on an idle machine.
"""

import argparse
import itertools
import json
import os
import random
import shutil
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import sync_playwright
from real_lines import as_pairs, draw_lines, label_of, link_lines

from page_files import alto, box
from review_tab import Tab
from reviewing import Review
from runs import metrics, run_crnn


def with_typos(images, folder):
    """Gives the images whose label has had one character replaced by another from the labels."""
    chance = random.Random(1)
    letters = "".join(map(label_of, images)).replace(" ", "")
    changed = chance.sample(images, len(images) // 20)
    link_lines(images, folder, with_labels=False)
    for image in images:
        label = label_of(image)
        while image in changed and label == label_of(image):
            at = chance.choice([i for i, c in enumerate(label) if c != " "])
            label = label[:at] + chance.choice(letters) + label[at + 1 :]
        (folder / image.name).with_suffix(".gt.txt").write_text(label)
    return {str(folder / image.name) for image in changed}


def print_suspects(options, folder):
    for name in options.sets or ["slavonic", "greek", "peraire"]:
        lines = as_pairs(options.data / name / "train", folder / f"{name}-train")
        data, run = folder / f"{name}-typos", folder / f"{name}-typos-run"
        changed = with_typos(draw_lines(lines, 1), data)
        # Validating on the same lines holds none out, so the model learns every typo.
        settings = [f"data.train={data}", f"data.val={data}", "train.val_every=1e9"]
        run_crnn("train", *settings, f"train.steps={options.steps or 1500}", f"output={run}")
        found = json.loads(run_crnn("check", data, "--model", run / "last.safetensors", "--json"))
        first = {row["file"] for row in found["suspects"][: found["samples"] // 10]}
        print(
            f"{name}: {len(first & changed)} of {len(changed)} are in the first tenth", flush=True
        )


def with_wrong_labels(images, fraction, folder):
    """Spoils that fraction of the labels: in turn cut short, swapped for another, and misspelt."""
    chance = random.Random(1)
    link_lines(images, folder, with_labels=False)
    texts = [label_of(image) for image in images]
    spoilt = list(texts)
    for turn, i in enumerate(chance.sample(range(len(texts)), round(fraction * len(texts)))):
        text, at = texts[i], chance.randrange(len(texts[i]))
        spoilt[i] = [
            text[: max(1, len(text) // 2)],
            texts[i - 1],
            text[:at] + chance.choice(sorted(set("".join(texts)) - {text[at]})) + text[at + 1 :],
        ][turn % 3]
    for image, text in zip(images, spoilt, strict=True):
        (folder / image.name).with_suffix(".gt.txt").write_text(text)
    return folder


def print_harm(options, folder):
    print("| Data | Lines | CER: clean | 5% wrong | 10% wrong | 10%, unscreened |")
    for name in options.sets or ["greek"]:
        train, val = (
            as_pairs(options.data / name / p, folder / f"{name}-{p}") for p in ("train", "val")
        )
        for count in options.lines:
            scores = []
            for fraction, screens in [(0, True), (0.05, True), (0.1, True), (0.1, False)]:
                place = folder / f"{name}-{count}-{fraction}-{screens}"
                data = with_wrong_labels(draw_lines(train, 1)[:count], fraction, place / "lines")
                settings = [f"data.train={data}", f"data.val={val}", "train.val_every=1e9"]
                settings += [
                    f"train.steps={options.steps or 300}",
                    f"train.screen_labels={screens}",
                ]
                run_crnn("train", *settings, f"output={place / 'run'}")
                scores.append(f"{metrics(place / 'run')[-1]['cer']:.2%}")
            print(f"| {name} | {count} | {' | '.join(scores)} |", flush=True)


def print_order(options, folder):
    """The review trains again at each count, and goes on with the new model."""
    print("| Data | Lines | Random: CER, characters | Ours: CER, characters |\n|---|---|---|---|")
    for name in options.sets or ["slavonic", "greek", "nubis"]:
        train, val = (
            as_pairs(options.data / name / p, folder / f"{name}-{p}") for p in ("train", "val")
        )
        lines = draw_lines(train, 1)
        settings = [f"data.val={val}", f"train.steps={options.steps or 300}", "train.val_every=1e9"]
        pool = link_lines(lines, folder / f"{name}-pool", with_labels=False)
        with Review("base", pool, *settings, cwd=folder) as review:
            typed = []
            for count in (50, 100, 200):
                review.wait_until_ranked()
                while len(typed) < count:
                    line = review.ask("next/unlabelled")
                    typed.append(label_of(train / Path(line["file"]).name))
                    review.decide(line, "accept", typed[-1])
                ours = f"{review.train()['cer']:.2%}, {sum(map(len, typed))}"
                data, run = link_lines(lines[:count], folder / f"{name}-{count}"), folder / "run"
                run_crnn(
                    "train", f"data.train={data}", "init.head=union", *settings, f"output={run}"
                )
                length = sum(len(label_of(line)) for line in lines[:count])
                print(
                    f"| {name} | {count} | {metrics(run)[-1]['cer']:.2%}, {length} | {ours} |",
                    flush=True,
                )
                shutil.rmtree(run)


def print_waits(options, folder):
    """A wait ends when the line's text and its image have both come."""
    lines = draw_lines(options.data / "slavonic/train", 1)
    data = folder / "many"
    data.mkdir()
    for kind in ("unlabelled", "labelled"):
        for i in range(100_000):
            line = lines[i % len(lines)]
            if kind == "labelled":
                (data / f"{i}.gt.txt").write_text(label_of(line))
            else:
                (data / f"{i}{line.suffix}").symlink_to(line.resolve())
        os.sync()  # Or the review's first saves would wait for all these files.
        waits, start = [], time.perf_counter()
        with Review("base", data) as review:
            review.ask("state")
            for _ in range(200):
                line = review.ask(f"next/{kind}")
                review.request(f"image/{line['number']}")
                waits.append(time.perf_counter() - start)
                time.sleep(0.05)
                start = time.perf_counter()
                review.decide(line, "accept", "text")
        first, later = waits[0], sorted(1000 * wait for wait in waits[1:])
        print(f"{kind}: first {first:.2f} s; next {later[99]:.0f} ms, at worst {later[-1]:.0f} ms")
        (data / "crnn.corrections").unlink()


def print_page(_, folder):
    """A page of 500 lines is open when its outlines and its picture are on the screen."""
    image, lines = Image.new("L", (5000, 7000), 235), []
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(44)
    for x, y in itertools.product(range(100, 4900, 960), range(150, 6950, 68)):
        draw.text((x, y), text := f"The line that starts at {x} and {y}", 30, font, "ls")
        lines.append((text, box(x, y - 45, x + 850, y + 15), [(x, y), (x + 850, y)]))
    (folder / "large").mkdir()
    for name in "ab":
        image.save(folder / f"large/{name}.jpg")
        image = image.point(lambda tone: tone + 1)
        xml = alto(lines, image.size).replace("scan.png", f"{name}.jpg")
        (folder / f"large/{name}.xml").write_text(xml)
    with sync_playwright() as playwright, Review("base", folder / "large") as review:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = Tab(browser, review.address)
        review.wait_until_ranked()
        other = 1 - int(tab["pages"].input_value())
        start = time.perf_counter()
        with tab.page.expect_response(f"**/scan/{other}/**") as picture:
            tab["pages"].select_option(str(other))
        picture.value.finished()
        tab.settle()
        tab.page.evaluate("new Promise(requestAnimationFrame)")
        shown = tab["outlines"].locator("polygon").count()
        print(f"a page of {shown} lines opens in {time.perf_counter() - start:.2f} s")


def main():
    parts = {
        "suspects": print_suspects,
        "harm": print_harm,
        "order": print_order,
        "waits": print_waits,
        "page": print_page,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--sets", nargs="+")
    parser.add_argument("--lines", type=int, nargs="+", default=[20, 50, 1000], help="for harm")
    parser.add_argument("--steps", type=int, help="of each training")
    parser.add_argument("--out", type=Path, help="keeps the runs in this new folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.out or Path(temporary)).absolute()
        folder.mkdir(exist_ok=True)
        for part in options.parts:
            parts[part](options, folder)


if __name__ == "__main__":
    main()
