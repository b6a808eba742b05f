"""cmake/libtorch.cmake on a made-up wheel, beside a toolkit whose CUDA runtime is older."""

import subprocess

import pytest

from runs import ROOT

PROJECT = f"""
cmake_minimum_required(VERSION 3.25)
project(probe C)
set(CRNN_CUDA ON)
list(PREPEND CMAKE_MODULE_PATH ${{PROJECT_SOURCE_DIR}})
include([[{ROOT}/cmake/libtorch.cmake]])
add_executable(probe probe.c)
target_link_libraries(probe PRIVATE torch)
"""
TOOLKIT = """
set(CUDAToolkit_VERSION_MAJOR {major})
add_library(CUDA::cudart SHARED IMPORTED)
set_target_properties(CUDA::cudart PROPERTIES IMPORTED_LOCATION [[{runtime}]])
"""


@pytest.mark.parametrize(
    ("major", "wheel", "loaded"),
    [(12, "cuda_runtime", 8), (13, "cu13", 8), (13, "cuda_runtime_of_no_wheel", 4)],
)
def test_the_wheels_runtime_comes_first(with_toolchain, tmp_path, major, wheel, loaded):
    def library(path, source):
        path.parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "library.c").write_text(source)
        options = ["-shared", "-fPIC", f"-Wl,-soname,{path.name}", "-o", path, "library.c"]
        with_toolchain("sh", "-c", '"${CC:-cc}" "$@"', "-", *options, cwd=tmp_path)
        return path

    name, torch = f"libcudart.so.{major}", tmp_path / "site/torch"
    older = library(tmp_path / "toolkit" / name, "int minor(void) { return 4; }")
    library(tmp_path / "site/nvidia" / wheel / "lib" / name, "int minor(void) { return 8; }")
    for part in ("torch", "torch_cpu", "c10", "c10_cuda"):
        library(torch / f"lib/lib{part}.so", f'const char* needs = "\\n{name}";')
    (torch / "share/cmake").mkdir(parents=True)
    header = torch / "include/torch/csrc/api/include/torch/version.h"
    header.parent.mkdir(parents=True)
    header.write_text('#define TORCH_VERSION "2.10.0"\n')
    (tmp_path / "FindCUDAToolkit.cmake").write_text(TOOLKIT.format(major=major, runtime=older))
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    (tmp_path / "probe.c").write_text("int minor(void); int main(void) { return minor(); }")

    prefix = f"-DCMAKE_PREFIX_PATH={torch}/share/cmake"
    with_toolchain("cmake", "-B", "build", "-G", "Ninja", prefix, cwd=tmp_path)
    with_toolchain("cmake", "--build", "build", cwd=tmp_path)
    for environment in ({}, {"LD_LIBRARY_PATH": older.parent}):
        assert subprocess.run([tmp_path / "build/probe"], env=environment).returncode == loaded
