from pathlib import Path

import torch


def load_library() -> None:
    """Registers `torch.ops.crnn`. Under another torch it would fail obscurely, or not at once."""
    package = Path(__file__).parent
    built_for = (package / "torch_version.txt").read_text()
    if built_for != str(torch.__version__):
        raise ImportError(
            f"crnn_ctc was compiled against torch {built_for}, but this is {torch.__version__}\n"
            "  in the crnn checkout, run again: pip install --no-build-isolation ./ctc"
        )
    torch.ops.load_library(package / "libcrnn_ctc_operator.so")  # type: ignore[no-untyped-call]
