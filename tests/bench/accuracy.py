"""Trains from random weights on each real set, and prints the last model's CER for each seed.

DATA holds slavonic/, greek/, peraire/ and nubis/, each with train/ and val/. Run it with
.env/tools/bin/python, after scripts/test.sh, on an idle machine.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from line_changes import CHANGES, write_changed  # noqa: E402
from runs import ROOT, json_lines, metrics, run_crnn  # noqa: E402

MINUTES = {"slavonic": 2, "greek": 5, "peraire": 5, "nubis": 5}
EXPORTS = ["reader", "onnx_pixels"]


def train(data, run, seed, settings):
    source = str(data / "train")
    if data.name == "nubis":
        source = {"synth": {"text": source}}
    run_crnn(
        *["train", f"data.train={json.dumps([source])}", f"data.val={data / 'val'}"],
        *[f"train.minutes={MINUTES[data.name]}", f"seed={seed}", f"output={run}"],
        *["init.from=none", *settings],
    )
    return metrics(run)[-1]


def print_changes(data, runs, folder, with_exports):
    """The exports are those of the first run."""
    folders = [write_changed(data / "val", folder / change, change) for change in CHANGES]
    models = [run / "last.safetensors" for run in runs]
    titles = [run.name for run in runs]
    columns = [
        [json.loads(run_crnn("eval", model, lines, "--json"))["cer"] for lines in folders]
        for model in models
    ]
    if with_exports:
        command = [sys.executable, ROOT / "tests/interop/compare_deployed.py", models[0], *folders]
        scores = json_lines(subprocess.check_output(command, text=True))
        titles += EXPORTS
        columns += [[row[f"{export}_cer"] for row in scores] for export in EXPORTS]
    print(f"\n| The line | {' | '.join(titles)} |\n{'|---' * (len(titles) + 1)}|")
    for change, *rates in zip(CHANGES, *columns, strict=True):
        print(f"| {change} | {' | '.join(f'{rate:.2%}' for rate in rates)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--sets", nargs="+", choices=MINUTES, default=list(MINUTES))
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--settings", nargs="+", default=[], help="KEY=VALUE, for experiments")
    parser.add_argument("--no-exports", action="store_true")
    parser.add_argument("--out", type=Path, help="keeps the runs in this new folder")
    options = parser.parse_args()
    print(re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1])
    print("\n| Data | Minutes | Seed | Steps | CER |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.out or Path(temporary)
        for name in options.sets:
            for seed in options.seeds:
                last = train(options.data / name, folder / f"{name}-{seed}", seed, options.settings)
                row = f"| {name} | {MINUTES[name]} | {seed} | {last['step']} | {last['cer']:.2%} |"
                print(row, flush=True)
        if "slavonic" in options.sets:
            runs = [folder / f"slavonic-{seed}" for seed in options.seeds]
            print_changes(options.data / "slavonic", runs, Path(temporary), not options.no_exports)


if __name__ == "__main__":
    main()
