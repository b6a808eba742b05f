"""crnn_ctc against PyTorch's own loss in fp64."""

import inspect
import math

import pytest
import torch
from torch.nn import functional

TARGETS = torch.tensor([[3, 3, 7, 1], [0, 0, 0, 0], [5, 9, 0, 0], [2, 4, 2, 0]])
CONCATENATED = torch.tensor([3, 3, 7, 1, 5, 9, 2, 4, 2])
INPUT_LENGTHS = torch.tensor([12, 5, 9, 3])
TARGET_LENGTHS = torch.tensor([4, 0, 2, 3])
LABELS = TARGETS, INPUT_LENGTHS, TARGET_LENGTHS

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch finds no GPU")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def logits(request):
    return 3 * torch.randn(12, 4, 21, generator=torch.manual_seed(1)).to(request.param)


def pytorch_loss(logits, *labels, **options):
    return functional.ctc_loss(logits.log_softmax(-1), *labels, **options)


def differentiate(loss, logits, *labels, **options):
    """Through a square, so that the upstream gradient is not 1 and differs between samples."""
    leaf = logits.detach().requires_grad_()
    value = loss(leaf, *labels, **options)
    (value.square().sum() / 64).backward()
    return value.detach().cpu().double(), leaf.grad.cpu().double()


def assert_matches_pytorch(loss, logits, *labels, rounding=0, **options):
    value, gradient = differentiate(loss, logits, *labels, **options)
    wanted = differentiate(pytorch_loss, logits.cpu().double(), *labels, **options)
    torch.testing.assert_close(value, wanted[0], rtol=1e-5, atol=0)
    torch.testing.assert_close(
        gradient, wanted[1], rtol=rounding, atol=2e-5 * wanted[1].abs().max()
    )


def test_the_signatures_are_pytorchs(crnn_ctc):
    def parameters(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    assert parameters(crnn_ctc.ctc_loss) == parameters(functional.ctc_loss)
    assert parameters(crnn_ctc.CTCLoss) == parameters(torch.nn.CTCLoss)
    assert parameters(crnn_ctc.CTCLoss.forward) == parameters(torch.nn.CTCLoss.forward)


@pytest.mark.parametrize("blank", [0, 20])
@pytest.mark.parametrize("reduction", ["none", "sum", "mean"])
def test_options(crnn_ctc, logits, reduction, blank):
    assert_matches_pytorch(crnn_ctc.ctc_loss, logits, *LABELS, blank=blank, reduction=reduction)


def test_the_class_on_log_probabilities_with_an_infeasible_sample(crnn_ctc, logits):
    def loss(logits, *labels, **options):
        return crnn_ctc.CTCLoss(**options)(logits.log_softmax(2), *labels)

    labels = TARGETS, torch.tensor([4, 5, 9, 3]), TARGET_LENGTHS
    assert_matches_pytorch(loss, logits, *labels, blank=20, reduction="none", zero_infinity=True)
    assert loss(logits, *labels) == math.inf
    assert torch.ops.crnn.ctc_loss(logits, *labels)[1].tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize("targets", [TARGETS, CONCATENATED.int()], ids=["padded", "concatenated"])
@pytest.mark.parametrize("form", [list, tuple, torch.IntTensor])
def test_forms_of_labels(crnn_ctc, logits, targets, form):
    lengths = form(INPUT_LENGTHS.tolist()), form(TARGET_LENGTHS.tolist())
    assert_matches_pytorch(crnn_ctc.ctc_loss, logits, targets, *lengths)


@needs_gpu
@pytest.mark.parametrize("on_gpu", range(8))
def test_labels_on_either_device(crnn_ctc, logits, on_gpu):
    labels = [part.cuda() if on_gpu >> i & 1 else part for i, part in enumerate(LABELS)]
    assert crnn_ctc.ctc_loss(logits, *labels) == crnn_ctc.ctc_loss(logits, *LABELS)


@pytest.mark.parametrize("reduction", ["none", "mean"])
@pytest.mark.parametrize("form", [torch.tensor, lambda length: (length,)], ids=["scalar", "tuple"])
def test_unbatched_input(crnn_ctc, logits, reduction, form):
    labels = TARGETS[0], form(10), form(4)
    assert_matches_pytorch(crnn_ctc.ctc_loss, logits[:, 0], *labels, reduction=reduction)


def test_an_empty_batch(crnn_ctc, logits):
    assert crnn_ctc.ctc_loss(logits[:, :0], TARGETS[:0], [], [], reduction="sum") == 0


@pytest.mark.parametrize(("dtype", "rounding"), [(torch.bfloat16, 2**-8), (torch.half, 2**-11)])
def test_16_bit_logits_under_autocast(crnn_ctc, logits, dtype, rounding):
    loss = torch.autocast(logits.device.type, dtype)(crnn_ctc.ctc_loss)
    assert_matches_pytorch(loss, logits.to(dtype), *LABELS, rounding=rounding)
    assert loss(logits.to(dtype), *LABELS).dtype == torch.float32


def test_a_gradient_large_enough_for_huge_pages(crnn_ctc, logits):
    wide = functional.pad(logits, (0, 180_000), value=-9)
    assert_matches_pytorch(crnn_ctc.ctc_loss, wide, *LABELS)


def test_inside_a_compiled_function(crnn_ctc, logits):
    def step(logits, *labels):
        return crnn_ctc.ctc_loss(logits + 1, *labels)

    assert_matches_pytorch(torch.compile(step, backend="aot_eager"), logits, *LABELS)


def test_in_inference_mode(crnn_ctc, logits):
    in_training = crnn_ctc.ctc_loss(logits.requires_grad_(), *LABELS)
    with torch.inference_mode():
        assert crnn_ctc.ctc_loss(logits.clone(), *LABELS) == in_training


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"log_probs": torch.zeros(12, 4, 21).double()}, r"compute in fp32[\s\S]*\.float\(\)"),
        ({"log_probs": torch.zeros(12, 4, 21, device="meta")}, "logits are on meta"),
        ({"targets": TARGETS + 12}, "label 1 of sample 2 is 21, outside 0 to 20"),
        ({"input_lengths": [12, 5]}, r"input_lengths must have shape \[4\], not \[2\]"),
        ({"input_lengths": [12, 5, 9, 2.5]}, "input_lengths must be int32 or int64"),
        ({"reduction": "average"}, "'none', 'sum' or 'mean', not 'average'"),
    ],
)
def test_bad_arguments_are_explained(crnn_ctc, logits, change, message):
    names = ["log_probs", "targets", "input_lengths", "target_lengths"]
    with pytest.raises(ValueError, match=message):
        crnn_ctc.ctc_loss(**dict(zip(names, [logits, *LABELS], strict=True)) | change)


def test_another_torch_is_refused_with_the_remedy(crnn_ctc, monkeypatch):
    monkeypatch.setattr(torch, "__version__", "9.9.9")
    with pytest.raises(ImportError, match="but this is 9.9.9\n.*pip install"):
        crnn_ctc.load_library()
