"""A fast, deterministic CTC loss that takes the arguments of PyTorch's."""

from collections.abc import Sequence

import torch
from torch import Tensor

from crnn_ctc._library import load_library

__all__ = ["CTCLoss", "ctc_loss"]

load_library()

Lengths = Tensor | Sequence[int] | int


def _as_vector(lengths: Lengths) -> Tensor:
    if isinstance(lengths, Tensor):
        return lengths.reshape(-1)
    vector = torch.tensor(lengths, device="cpu").reshape(-1)
    return vector if len(vector) > 0 else vector.long()  # An empty list becomes floats.


def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Lengths,
    target_lengths: Lengths,
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    """Stands in for `torch.nn.functional.ctc_loss`. The result is always fp32.

    Args:
        log_probs: (T, N, C), or (T, C) for one sample; fp32, bf16 or fp16. The softmax is part of
            the loss, so raw logits give the same result and save the call to `log_softmax`.
        targets: (N, S) padded, or concatenated; int32 or int64, on any device.
        input_lengths: the frames of each sample, on any device.
        target_lengths: the labels of each sample, on any device.
        blank: the blank's class.
        reduction: "none", "sum", or "mean", which first divides each loss by its target's length.
        zero_infinity: whether a sample with no alignment has a loss of 0 rather than infinity.
            Its gradient is 0 either way.

    Raises:
        ValueError: for a bad argument. Bad labels and lengths that are on the GPU give a NaN loss
            instead, as finding them would stall it; `torch.ops.crnn.ctc_loss` also returns why.
    """
    unbatched = log_probs.dim() == 2
    if unbatched:
        log_probs, targets = log_probs.unsqueeze(1), targets.reshape(1, targets.numel())
    operator = torch.ops.crnn.ctc_loss.default
    if torch.compiler.is_compiling():
        # The workspace's size depends on the lengths' values, which tracing cannot see.
        operator = torch.compiler.disable(operator)  # type: ignore[no-untyped-call]
    lengths = _as_vector(input_lengths), _as_vector(target_lengths)
    loss: Tensor = operator(log_probs, targets, *lengths, blank, reduction, zero_infinity)[0]
    return loss.reshape(()) if unbatched else loss


class CTCLoss(torch.nn.Module):
    """Stands in for `torch.nn.CTCLoss`. See `ctc_loss` for the arguments."""

    def __init__(self, blank: int = 0, reduction: str = "mean", zero_infinity: bool = False):
        super().__init__()
        self.blank = blank
        self.reduction = reduction
        self.zero_infinity = zero_infinity

    def forward(
        self, log_probs: Tensor, targets: Tensor, input_lengths: Lengths, target_lengths: Lengths
    ) -> Tensor:
        options = self.blank, self.reduction, self.zero_infinity
        return ctc_loss(log_probs, targets, input_lengths, target_lengths, *options)
