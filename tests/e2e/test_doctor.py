"""What a machine without a usable card is told. tests/model/diagnosis_test.cpp has the other cases."""

import json
import subprocess

from runs import BINARY


def test_doctor_tests_the_cpu_and_train_gives_the_same_reason(crnn):
    result = subprocess.run(
        [BINARY, "doctor", "--json"], env={"CUDA_VISIBLE_DEVICES": ""}, capture_output=True
    )
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["healthy"] else 1)
    (cpu,) = report["devices"]
    assert cpu["tests"] == {"convolution": True, "lstm": True, "ctc": True}

    (finding,) = report["findings"]
    refusal = crnn("train", "device=cuda", "data.train=nowhere", code=2).stderr
    assert finding["cause"] in refusal and finding["remedy"] in refusal
    assert f"using the CPU, since {finding['cause']}" in crnn("train", code=2).stderr
