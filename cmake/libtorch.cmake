# Makes the target `torch` from a LibTorch on CMAKE_PREFIX_PATH: conda's, an unpacked one, or a
# wheel's torch.utils.cmake_prefix_path.
#
# This does not use find_package(Torch), which for a CUDA wheel demands a whole CUDA toolkit even
# in a build for the CPU, and rewrites the CUDA flags of all that follows.
set(remedy "Add its folder to CMAKE_PREFIX_PATH. For a pip wheel, that is the output of
  python -c 'import torch; print(torch.utils.cmake_prefix_path)'
After a change, configure with --fresh. scripts/setup.sh fetches a LibTorch that fits.")

list(TRANSFORM CMAKE_PREFIX_PATH APPEND /../../lib OUTPUT_VARIABLE in_wheels)
if(Torch_DIR)
  list(PREPEND in_wheels ${Torch_DIR}/../../../lib)
endif()
find_library(TORCH_LIBRARY torch PATHS ${in_wheels} NO_DEFAULT_PATH)
find_library(TORCH_LIBRARY torch)
if(NOT TORCH_LIBRARY)
  message(FATAL_ERROR "LibTorch 2.10 or later is missing.\n${remedy}")
endif()
cmake_path(GET TORCH_LIBRARY PARENT_PATH torch_libraries)
cmake_path(SET torch_headers NORMALIZE ${torch_libraries}/../include)

file(GLOB version_headers ${torch_headers}/torch/headeronly/version.h
  ${torch_headers}/torch/csrc/api/include/torch/version.h)
set(torch_version unknown)
foreach(header IN LISTS version_headers)
  file(READ ${header} text)
  if(text MATCHES "define TORCH_VERSION[ \\\\\n]+\"([0-9.]+)")
    set(torch_version ${CMAKE_MATCH_1})
  endif()
endforeach()
if(NOT torch_version VERSION_GREATER_EQUAL 2.10)
  message(FATAL_ERROR "LibTorch 2.10 or later is needed, with its headers, but the version in\n"
    "  ${torch_headers}\nis ${torch_version}. ${remedy}")
endif()
message(STATUS "LibTorch ${torch_version}: ${torch_libraries}")

set(parts torch_cpu c10)
if(CRNN_CUDA)
  find_package(CUDAToolkit REQUIRED)
  set(needed "none")
  if(EXISTS ${torch_libraries}/libc10_cuda.so)
    file(STRINGS ${torch_libraries}/libc10_cuda.so needed REGEX "^libcudart.*\\.so\\.[0-9]+$" LIMIT_COUNT 1)
    string(REGEX MATCH "[0-9]+$" needed "${needed}")
  endif()
  if(needed AND NOT needed EQUAL CUDAToolkit_VERSION_MAJOR)
    message(FATAL_ERROR "nvcc is from CUDA ${CUDAToolkit_VERSION_MAJOR}, but LibTorch's CUDA is ${needed}:\n"
      "  ${torch_libraries}\n"
      "Use a LibTorch and an nvcc (CUDACXX) of one major version, or pass -DCRNN_CUDA=OFF.")
  endif()
  list(APPEND parts c10_cuda)
endif()
# The Python package compares this with the PyTorch that it finds.
set(cuda_major null)
if(CRNN_CUDA)
  set(cuda_major ${CUDAToolkit_VERSION_MAJOR})
endif()
file(WRITE ${PROJECT_BINARY_DIR}/torch.json "{\"version\": \"${torch_version}\", \"cuda\": ${cuda_major}}\n")
list(TRANSFORM parts REPLACE ".+" "${torch_libraries}/lib\\0.so")

add_library(torch INTERFACE IMPORTED)
target_include_directories(torch INTERFACE ${torch_headers}/torch/csrc/api/include)
if(EXISTS ${torch_headers}/fmt AND NOT EXISTS ${torch_headers}/spdlog)
  # A wheel has a copy of fmt's headers, which must not hide the ones that spdlog was built with.
  target_compile_options(torch INTERFACE -idirafter${torch_headers})
else()
  target_include_directories(torch INTERFACE ${torch_headers})
endif()
target_link_libraries(torch INTERFACE ${parts})
set(torch_run_path ${torch_libraries})

# A process has one CUDA runtime, the first to be loaded. It must be the one that LibTorch came with,
# since the toolkit's may be older and lack functions that LibTorch calls.
if(CRNN_CUDA)
  set(major ${CUDAToolkit_VERSION_MAJOR})
  cmake_path(SET wheels NORMALIZE ${torch_libraries}/../../nvidia)
  find_file(wheel_runtime libcudart.so.${major}
    PATHS ${wheels}/cu${major}/lib ${wheels}/cuda_runtime/lib NO_DEFAULT_PATH NO_CACHE)
  if(wheel_runtime)
    cmake_path(GET wheel_runtime PARENT_PATH folder)
    list(APPEND torch_run_path ${folder})
    target_include_directories(torch INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
    target_link_libraries(torch INTERFACE ${wheel_runtime})
    # The older kind of run path, which the wheel uses too, comes before LD_LIBRARY_PATH.
    target_link_options(torch INTERFACE LINKER:--disable-new-dtags)
  else()
    target_link_libraries(torch INTERFACE CUDA::cudart)
  endif()
endif()
# A wheel's libraries find each other when loaded, by paths that not every linker follows.
target_link_options(torch INTERFACE LINKER:--allow-shlib-undefined)

# Nothing of it is called by name, but loading it registers LibTorch's CUDA kernels. The program
# does that by itself, and only when it needs them.
add_library(torch_cuda_kernels INTERFACE IMPORTED)
if(CRNN_CUDA)
  target_link_options(torch_cuda_kernels INTERFACE
    "SHELL:-Wl,--push-state,--no-as-needed \"${torch_libraries}/libtorch_cuda.so\" -Wl,--pop-state")
endif()
