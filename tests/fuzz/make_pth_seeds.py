"""Write pth_seeds/: tiny checkpoints from PyTorch itself, for the fuzzer and the unit tests."""

from pathlib import Path

import torch
from easyocr.model import vgg_model

SEEDS = Path(__file__).resolve().parent / "pth_seeds"


def views() -> dict[str, object]:
    """The unit tests expect these values."""
    storage = torch.arange(12.0)
    weights = {
        "module.a.offset": storage[2:5],
        "module.a.transposed": storage[6:].view(2, 3).T,
        "module.a.repeated": storage[1].expand(2, 2),
        "module.b.half": torch.tensor([-1.5, 65504, 2**-24], dtype=torch.float16),
        "module.b.bfloat": torch.tensor([-1.5, 2.0**100], dtype=torch.bfloat16),
        "module.b.double": torch.nn.Parameter(torch.tensor(0.1, dtype=torch.float64)),
        "module.b.num_batches_tracked": torch.tensor(7),
    }
    others = [None, True, 0.5, -(2**40), 2**70, {1}, torch.Size([2])]
    return {"epoch": 3, "others": others, "state_dict": weights}


def main() -> None:
    torch.manual_seed(0)
    SEEDS.mkdir(exist_ok=True)
    # With checksums, nearly every mutation of a zip archive would be refused at once.
    torch.serialization.set_crc32_options(False)
    torch.save(views(), SEEDS / "views_zip.pth")
    legacy = {"_use_new_zipfile_serialization": False}
    torch.save(views(), SEEDS / "views_legacy.pth", **legacy)
    torch.save(views(), SEEDS / "views_protocol4.pth", pickle_protocol=4, **legacy)
    torch.save(vgg_model.Model(1, 8, 1, 3).half().state_dict(), SEEDS / "vgg.pth", **legacy)


if __name__ == "__main__":
    main()
