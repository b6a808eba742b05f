# The torch-free core. It is also a project of its own, for installing crnn::ctc and for pip.
cmake_minimum_required(VERSION 3.25)
file(STRINGS VERSION version)
project(crnn_ctc VERSION ${version} LANGUAGES CXX)

option(CRNN_CUDA "Build the CUDA kernels" OFF)
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_OPTIMIZE_DEPENDENCIES ON) # Or Make builds the static libraries one after another.
  if(CRNN_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
    if(NOT CMAKE_CUDA_COMPILER)
      unset(CMAKE_CUDA_COMPILER CACHE)
      message(FATAL_ERROR "The CUDA kernels need nvcc, and CMake finds none that works.\n"
        "  Put it on PATH or name it in CUDACXX. For the CPU alone, pass -DCRNN_CUDA=OFF\n"
        "  (to pip, as CMAKE_ARGS=-DCRNN_CUDA=OFF in the environment).")
    endif()
    enable_language(CUDA)
  endif()
endif()

include(problem.cmake)
include(cmake/highway.cmake)
add_library(crnn_ctc STATIC cpu/kernels.cpp cpu/loss.cpp)
add_library(crnn::ctc ALIAS crnn_ctc)
crnn_ctc_configure(crnn_ctc)
target_link_libraries(crnn_ctc PUBLIC crnn_ctc_problem PRIVATE $<BUILD_INTERFACE:hwy::hwy>)

if(CRNN_CUDA)
  add_subdirectory(cuda)
  target_link_libraries(crnn_ctc PUBLIC crnn_ctc_cuda)
endif()

if(CRNN_PYTHON)
  include(cmake/python.cmake)
else()
  include(cmake/install.cmake)
endif()
