"""Prints what an n-gram model of the training labels gains, and how well confidence finds errors.

Usage: decoding.py MODEL TRAIN VAL, where VAL holds images with NAME.gt.txt files.
"""

import json
import sys
import tempfile
import unicodedata
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from runs import json_lines, run_crnn  # noqa: E402


def confidence_auc(model, val):
    """The chance that a right line has a higher confidence than a wrong one."""
    right, wrong = [], []
    for row in json_lines(run_crnn("predict", model, val, "--format", "jsonl")):
        label = Path(row["path"]).with_suffix(".gt.txt").read_text().strip()
        if label:
            is_right = row["text"] == unicodedata.normalize("NFC", label)
            (right if is_right else wrong).append(row["confidence"])
    wins = sum((a > b) + (a == b) / 2 for a in right for b in wrong)
    return wins / (len(right) * len(wrong))


def main(model, train, val):
    with tempfile.TemporaryDirectory() as folder:
        run_crnn("lm", model, train, "--out", f"{folder}/text.arpa")
        greedy, with_lm = (
            json.loads(run_crnn("eval", model, val, "--json", *options))["cer"]
            for options in ([], ["--lm", f"{folder}/text.arpa"])
        )
    print(f"CER {greedy:.2%}, and {with_lm:.2%} with the n-gram model: {with_lm / greedy - 1:+.0%}")
    print(f"AUC {confidence_auc(model, val):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
