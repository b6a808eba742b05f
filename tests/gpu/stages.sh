# shellcheck shell=bash
# The stages of gpu_check.sh, which sets `root`, `data` and the stages `asked` for. Each takes CMake
# options, and its last line of output is its note in the table. Without a GPU, each does all it can
# before the first launch.

work="${CRNN_CHECK_FOLDER:-${root:?}/build-gpu-check}"
pack="$work/pack"
bin="$work/crnn/bin"
python="${PYTHON:-python3}"
not_run=77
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
  exit "$not_run"
}

need() { [[ -e $1 ]] || fail "there is no ${1#"$root"/}" "run the stage '$2' first"; }

find_toolkit() {
  command -v cmake >/dev/null || fail "cmake is not on PATH" "install CMake 3.25 or later"
  export CUDACXX="${CUDACXX:-$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)}"
  command -v "$CUDACXX" >/dev/null || fail "there is no $CUDACXX" "put nvcc on PATH or set CUDACXX"
  # Make would build the targets one after another.
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR="${CMAKE_GENERATOR:-Ninja}"; fi
  if command -v ccache >/dev/null; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
  fi
}

unpack() (
  flock 9 # Two stages that need the pack may start at once.
  local archive="$root/gpu-pack/dependencies.tar.xz" stamp
  [[ -f $archive ]] || fail "there is no ${archive#"$root"/}" \
    "run the stage 'pack' where there is a network, and bring that folder here"
  stamp="$pack $(cksum <"$archive")"
  [[ -f $pack/stamp && $(<"$pack/stamp") == "$stamp" ]] && return
  rm -rf "$pack" "$work/crnn"
  mkdir -p "$pack"
  # Python has xz built in, which a bare host's tar may lack.
  "$python" -m tarfile --extract "$archive" "$pack"
  grep -rlIZ @CRNN_PACK@ "$pack" | xargs -0 sed -i "s|@CRNN_PACK@|$pack|g"
  echo "$stamp" >"$pack/stamp"
) 9>"$work/pack.lock"

# One that does not compile must not cost the others.
build_programs() {
  local keep_going=(-k)
  need "$work/crnn/CMakeCache.txt" build
  [[ ! -f $work/crnn/build.ninja ]] || keep_going=(-k 0)
  cmake --build "$work/crnn" --target "$@" -- "${keep_going[@]}"
}

# need_programs NAME... builds those that `build` was not asked for.
need_programs() {
  local name
  for name in "$@"; do [[ -x $bin/$name ]] || build_programs "$name"; done
}

stage_pack() { "$root/tests/gpu/pack.sh"; }

stage_ctc() {
  find_toolkit
  cmake -S "$root/tests/ctc/gpu_check" -B "$work/ctc" -DCMAKE_BUILD_TYPE=Release "$@"
  cmake --build "$work/ctc"
  local status=0
  "$work/ctc/ctc_gpu_check" || status=$?
  ((status != not_run)) || stop_without_gpu "the CUDA CTC tests were built"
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
  local torch programs=(crnn)
  torch="$("$python" -c 'import torch; print(torch.utils.cmake_prefix_path)')" ||
    fail "$python cannot import torch" "name a Python that has a CUDA torch in PYTHON"
  unpack
  rm -rf "${bin:?}" # Or a build that fails would leave older programs to be checked.
  mkdir -p "$bin"
  # The host's own compiler may be too old for the pack's libraries.
  export CXX="$pack/bin/x86_64-conda-linux-gnu-g++"
  export CUDAHOSTCXX="$CXX"
  cmake -S "$root" -B "$work/crnn" -DCRNN_CUDA=ON \
    -DCRNN_TESTS=ON "-DCMAKE_PREFIX_PATH=$pack;$torch" -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON "$@"
  [[ ! ${asked:-} =~ bench|cudnn ]] || programs+=(ctc_bench)
  [[ ! ${asked:-} =~ suite ]] || programs+=(ctc_test ctc_torch_test)
  build_programs "${programs[@]}"
  "$python" -c 'import torch; print("built against torch", torch.__version__)'
}

# Runs tests that skip themselves when they find no GPU, which must not pass for success.
run_unskipped() {
  local log="$work/logs/tests-$$.log"
  "$@" | tee "$log"
  if has_gpu && grep SKIPPED "$log"; then
    fail "tests were skipped although there is a GPU" "their reasons are above"
  fi
}

stage_suite() {
  need_programs ctc_test ctc_torch_test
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

# compare_loss PEER... ends in each peer's target, and its ratio on each shape.
compare_loss() {
  local table="$work/logs/bench-$1.md"
  "$bin/ctc_bench" cuda "$@" | tee "$table"
  awk -F ' *[|] *' '/^[|] [(][0-9]/ {
      if ($3 != peer) note = note (peer ? "; " : "") "beside " $3 " (H100 target " $7 "):"
      peer = $3; note = note " " $6 }
    END { print note }' "$table"
}

stage_bench() {
  need_programs ctc_bench
  has_gpu || "$bin/ctc_bench" cpu
  stop_without_gpu "the CPU benchmark ran"
  compare_loss pytorch copy
}

stage_cudnn() {
  need_programs ctc_bench
  stop_without_gpu "the benchmark was built"
  compare_loss cudnn
}

# The loader's own record shows which copy of each library was taken.
stage_doctor() {
  need "$bin/crnn" build
  local status=0 record="$work/logs/loader"
  rm -f "$record".*
  LD_DEBUG=libs LD_DEBUG_OUTPUT="$record" "$bin/crnn" doctor | tee "$record-doctor" || status=$?
  ((status == 0)) || fail "crnn doctor: $(tail -n 2 "$record-doctor" | head -n 1)" "see above"
  "$python" "$root/tests/gpu/libraries.py" "$record".*
  stop_without_gpu "crnn loads the same CUDA libraries as torch does"
  echo "crnn doctor found nothing wrong, and crnn loads the same CUDA libraries as torch does"
}

learning() {
  need "$bin/crnn" build
  local device=cuda
  has_gpu || device=cpu
  "$python" "$root/tests/gpu/learning.py" "$1" --device "$device" --crnn "$bin/crnn" \
    --fonts "$pack/fonts" --folder "$work/training" ${data:+--data "$data"}
}

stage_train() { learning train; }
stage_g2() { learning g2; }
stage_peer() { learning peer; }
stage_accuracy() { learning accuracy; }
stage_predict() { learning predict; }
stage_fp16() { learning fp16; }
stage_resume() { learning resume; }
stage_base() { learning base; }
stage_finetune() { learning finetune; }
stage_teacher() { learning teacher; }
stage_finder() { learning finder; }
stage_control() { learning control; }
