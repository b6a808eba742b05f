"""Measures how few labels are enough, from the base model and from random weights.

DATA holds slavonic/, greek/, peraire/ and nubis/, each with train/ and val/. Run it with
.env/tools/bin/python, after scripts/test.sh, on an idle machine. It resumes from --out.
"""

import argparse
import json
import math
import os
import re
import shutil
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from real_lines import as_pairs, draw_lines, link_lines, tesseract_cer

from runs import metrics, run_crnn

SETS = ["nubis", "greek", "slavonic"]
SCRATCH = "init.from=none"


class Bench:
    def __init__(self, options, folder):
        self.options, self.folder = options, folder
        self.workers = ThreadPoolExecutor(len(os.sched_getaffinity(0)) // options.threads)

    def lines(self, name, part):
        return as_pairs(self.options.data / name / part, self.folder / f"{name}-{part}")

    def train(self, name, count, draw, minutes, *settings, unlabelled=False, threads=None):
        """A future of the last model's CER. A `count` of None is all the lines."""
        data = self.options.data / name / "train"
        title = f"{name}-{count or 'all'}-{draw}"
        if count:
            lines = draw_lines(self.lines(name, "train"), draw)
            data = link_lines(lines[:count], self.folder / title)
            rest = link_lines(lines[count:], self.folder / f"{title}-rest", with_labels=False)
            settings += (f"data.unlabelled={rest}",) * unlabelled
        run = self.folder / f"run-{title}-{minutes}{'-scratch' * (SCRATCH in settings)}"
        run = run.with_name(run.name + "-unlabelled" * unlabelled)
        settings += (f"data.train={data}", f"data.val={self.lines(name, 'val')}", f"seed={draw}")

        def work():
            if not (run / "report.html").exists():
                shutil.rmtree(run, ignore_errors=True)
                budget = [f"train.minutes={minutes}", f"threads={threads or self.options.threads}"]
                run_crnn("train", *settings, *budget, "train.val_every=1e9", f"output={run}")
            return metrics(run)[-1]["cer"]

        return self.workers.submit(work)

    def print_untouched(self):
        lines = draw_lines(self.lines("nubis", "val"), 1)
        late = [line for line in lines if int(line.name.split("_")[1]) > 1800]
        folder = link_lines(late, self.folder / "after-1800")
        cer = json.loads(run_crnn("eval", "base", folder, "--json"))["cer"]
        print(f"NuBIS after 1800: base {cer:.2%}, Tesseract {tesseract_cer(late, 'fra'):.2%}\n")

    def print_fifty(self):
        print("| 50 lines | Draw | Scratch, 2 | Base, 2 | Base, 5 | With unlabelled, 5 |")
        print("|---" * 6 + "|")
        rows = {
            (name, draw): [
                self.train(name, 50, draw, 2, SCRATCH),
                self.train(name, 50, draw, 2),
                self.train(name, 50, draw, 5),
                self.train(name, 50, draw, 5, unlabelled=True),
            ]
            for draw in self.options.draws
            for name in self.options.sets
        }
        for (name, draw), runs in rows.items():
            cells = " | ".join(f"{run.result():.2%}" for run in runs)
            print(f"| {name} | {draw} | {cells} |", flush=True)

    def print_whole(self):
        """These are compared with no other run, so each has two cores whatever --threads says."""
        print("\n| All lines | Minutes | Seed | Base |\n|---|---|---|---|")
        for name, minutes in [("slavonic", 0.5), ("peraire", 5)]:
            for seed in self.options.draws:
                cer = self.train(name, None, seed, minutes, threads=2).result()
                print(f"| {name} | {minutes} | {seed} | {cer:.2%} |", flush=True)

    def plot(self, name, file):
        runs = {
            title: {
                count: [self.train(name, count, draw, 1, *start) for draw in self.options.draws[:1]]
                for count in (20, 50, 200, 1000)
            }
            for title, start in [("from random weights", [SCRATCH]), ("from the base", [])]
        }
        curves = {
            title: {n: statistics.mean(run.result() for run in draws) for n, draws in curve.items()}
            for title, curve in runs.items()
        }
        print(f"\n{name}: {curves}")
        file.write_text(as_svg(curves))


def as_svg(curves):
    """Both axes are logarithmic."""
    rates = [rate for curve in curves.values() for rate in curve.values()]
    ticks = [t for t in (0.2, 0.5, 1, 2, 5, 10, 20, 50, 100) if min(rates) / 2.5 < t / 100]
    ticks = [t / 100 for t in ticks if t / 100 < 2.5 * max(rates)]

    def x(count):
        return round(90 + 440 * math.log(count / 20) / math.log(50))

    def y(rate):
        return round(270 - 250 * math.log(rate / ticks[0]) / math.log(ticks[-1] / ticks[0]))

    def text(left, top, words, style='text-anchor="middle"'):
        return f'<text x="{left}" y="{top}" {style}>{words}</text>'

    parts = ['<rect width="580" height="320" fill="white"/>', text(310, 310, "labelled lines")]
    for tick in ticks:
        parts.append(f'<path d="M60 {y(tick)}H560" stroke="#ddd"/>')
        parts.append(text(54, y(tick) + 4, f"{100 * tick:g}%", 'text-anchor="end"'))
    for i, (title, curve) in enumerate(curves.items()):
        color = ["#b3561e", "#1f5fbf"][i]
        points = " ".join(f"{x(count)},{y(rate)}" for count, rate in curve.items())
        parts.append(f'<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2"/>')
        parts.append(text(556, 38 + 18 * i, f"CER {title}", f'text-anchor="end" fill="{color}"'))
        for count, rate in curve.items():
            parts.append(f'<circle cx="{x(count)}" cy="{y(rate)}" r="3" fill="{color}"/>')
            parts.append(text(x(count), y(rate) + [-9, 18][i], f"{rate:.1%}"))
            parts += [text(x(count), 290, count)] * (i == 0)
    head = '<svg xmlns="http://www.w3.org/2000/svg" width="580" height="320"'
    return "\n".join([head + ' font-family="sans-serif" font-size="13">', *parts, "</svg>\n"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--draws", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--threads", type=int, default=2, help="of a run; spare cores take others")
    parser.add_argument("--plot", type=Path, help="also draws Slavonic's curve in this SVG file")
    parser.add_argument("--out", type=Path, help="keeps the runs in this folder")
    options = parser.parse_args()
    print(re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1])
    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench(options, (options.out or Path(temporary)).absolute())
        bench.print_untouched()
        bench.print_fifty()
        bench.print_whole()
        if options.plot:
            bench.plot("slavonic", options.plot)


if __name__ == "__main__":
    main()
