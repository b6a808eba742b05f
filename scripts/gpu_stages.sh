# shellcheck shell=bash
# The stages of gpu_check.sh, which sets `root`. Each takes CMake options, and its last line of
# output is its note in the table. Without a GPU, each does all it can before the first launch.

work="${root:?}/build-gpu-check"
pack="$work/pack"
bin="$work/crnn/bin"
python="${PYTHON:-python3}"
no_gpu=77
export CMAKE_BUILD_PARALLEL_LEVEL="${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

fail() {
  printf 'error: %s\n  %s\n' "$1" "$2" >&2
  exit 1
}

# Asks the system rather than CUDA, so that a card that CUDA cannot use is a failure.
has_gpu() { compgen -G '/dev/nvidia[0-9]*' >/dev/null || nvidia-smi -L &>/dev/null; }

# stop_without_gpu WHAT_WAS_DONE
stop_without_gpu() {
  has_gpu && return
  echo "no GPU; $1"
  exit "$no_gpu"
}

need() { [[ -e $1 ]] || fail "there is no ${1#"$root"/}" "run the stage '$2' first"; }

find_toolkit() {
  command -v cmake >/dev/null || fail "cmake is not on PATH" "install CMake 3.25 or later"
  export CUDACXX="${CUDACXX:-$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)}"
  command -v "$CUDACXX" >/dev/null || fail "there is no $CUDACXX" "put nvcc on PATH or set CUDACXX"
}

unpack() {
  local archive="$root/gpu-pack/dependencies.tar.xz" stamp
  [[ -f $archive ]] || fail "there is no ${archive#"$root"/}" \
    "run scripts/gpu_pack.sh where there is a network, and bring that folder here"
  stamp="$pack $(cksum <"$archive")"
  [[ -f $pack/stamp && $(<"$pack/stamp") == "$stamp" ]] && return
  rm -rf "$pack" "$work/crnn"
  mkdir -p "$pack"
  # Python has xz built in, which a bare host's tar may lack.
  "$python" -m tarfile --extract "$archive" "$pack"
  grep -rlIZ @CRNN_PACK@ "$pack" | xargs -0 sed -i "s|@CRNN_PACK@|$pack|g"
  echo "$stamp" >"$pack/stamp"
}

stage_ctc() {
  find_toolkit
  cmake -S "$root/tests/ctc/gpu_check" -B "$work/ctc" -DCMAKE_BUILD_TYPE=Release "$@"
  cmake --build "$work/ctc"
  local status=0
  "$work/ctc/ctc_gpu_check" || status=$?
  ((status != no_gpu)) || stop_without_gpu "the CUDA CTC tests were built"
  ((status == 0))
}

stage_sanitizer() {
  need "$work/ctc/ctc_gpu_check" ctc
  stop_without_gpu "compute-sanitizer was not started"
  find_toolkit
  local tool
  PATH+=":$(dirname "$CUDACXX")"
  # Not initcheck: the tests fill every buffer with NaN, which it would count as initialised.
  for tool in memcheck racecheck synccheck; do
    compute-sanitizer --tool "$tool" --error-exitcode 1 "$work/ctc/ctc_gpu_check" --quick
  done
  echo "memcheck, racecheck and synccheck found nothing"
}

stage_build() {
  find_toolkit
  local torch
  torch="$("$python" -c 'import torch; print(torch.utils.cmake_prefix_path)')" ||
    fail "$python cannot import torch" "name a Python that has a CUDA torch in PYTHON"
  unpack
  # The host's own compiler may be too old for the pack's libraries.
  export CXX="$pack/bin/x86_64-conda-linux-gnu-g++"
  export CUDAHOSTCXX="$CXX"
  cmake -S "$root" -B "$work/crnn" -DCRNN_CUDA=ON \
    -DCRNN_TESTS=ON "-DCMAKE_PREFIX_PATH=$pack;$torch" -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON "$@"
  cmake --build "$work/crnn" --target crnn ctc_test ctc_torch_test ctc_bench
  "$python" -c 'import torch; print("built against torch", torch.__version__)'
}

# Runs tests that skip themselves when they find no GPU, which must not pass for success.
run_unskipped() {
  "$@" | tee "$work/logs/last-tests.log"
  if has_gpu && grep SKIPPED "$work/logs/last-tests.log"; then
    fail "tests were skipped although there is a GPU" "their reasons are above"
  fi
}

stage_suite() {
  need "$bin/ctc_test" build
  RC_PARAMS=seed=1 run_unskipped "$bin/ctc_test" --gtest_filter='*/gpu*:CtcGpu*'
  run_unskipped "$bin/ctc_torch_test"
  stop_without_gpu "the autograd tests passed on the CPU"
  echo "the property tests and the autograd tests passed"
}

# With the host's own compiler, as a user would: the module shares Python's C++ runtime.
stage_python() {
  find_toolkit
  unpack
  CMAKE_ARGS="$(printf '%q ' "-Dhwy_DIR=$pack/lib/cmake/hwy" "$@")" "$python" -m pip install \
    --no-build-isolation --no-deps --no-index --upgrade --target "$work/site" "$root/ctc"
  PYTHONPATH="$work/site" run_unskipped "$python" -m pytest --confcutdir "$root/tests/ctc" \
    "$root/tests/ctc/test_python_module.py"
  stop_without_gpu "crnn_ctc was installed, and matches PyTorch on the CPU"
  echo "crnn_ctc was installed, and matches PyTorch"
}

stage_bench() {
  need "$bin/ctc_bench" build
  "$bin/ctc_bench" cpu
  stop_without_gpu "the CPU benchmark ran"
  "$bin/ctc_bench" cuda | tee "$work/logs/bench-cuda.md"
  awk -F ' *[|] *' '/^[|] [(][0-9]/ { pytorch = pytorch " " $5; cudnn = cudnn " " $7; copy = $8 }
    END { print "times PyTorch:" pytorch "; times cuDNN:" cudnn "; last shape: " copy " of a copy" }' \
    "$work/logs/bench-cuda.md"
}

stage_doctor() {
  need "$bin/crnn" build
  local status=0
  "$bin/crnn" doctor || status=$?
  ((status > 1)) || stop_without_gpu "crnn doctor ran"
  ((status == 0))
  echo "crnn doctor found nothing wrong"
}

stage_train() {
  need "$bin/crnn" build
  local out="$work/train" device=cuda steps=1000 lines=4000
  has_gpu || device=cpu steps=20 lines=200
  rm -rf "$out"
  local synth=(synth "synth.text=$root/configs/demo/russian.txt" "synth.fonts=$pack/fonts")
  "$bin/crnn" "${synth[@]}" "synth.lines=$lines" seed=1 --out "$out/train"
  "$bin/crnn" "${synth[@]}" synth.lines=100 seed=2 --out "$out/val"
  "$bin/crnn" train "data.train=$out/train" "data.val=$out/val" "output=$out/run" \
    "device=$device" "train.steps=$steps"
  # On the CPU, so that a fault of the GPU cannot cancel itself out.
  "$bin/crnn" eval "$out/run/best.safetensors" "$out/val" --device cpu --json >"$out/eval.json"
  stop_without_gpu "$steps steps ran on the CPU"
  "$python" -c 'import json, sys
cer = json.load(sys.stdin)["cer"]
print(f"CER {cer:.1%} after {sys.argv[1]} steps")
sys.exit(0 if cer < 0.2 else "error: the model did not learn; its CER should be under 20%")' \
    "$steps" <"$out/eval.json"
}
