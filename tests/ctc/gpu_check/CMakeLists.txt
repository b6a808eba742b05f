# Also a project of its own, which scripts/gpu_check.sh builds with nothing but nvcc and CMake.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  project(crnn_gpu_check CXX CUDA)
  include(../../../ctc/problem.cmake)
  add_subdirectory(../../../ctc/cuda cuda)
  add_subdirectory(../support support)
endif()

add_executable(ctc_gpu_check main.cpp)
crnn_ctc_configure(ctc_gpu_check)
target_link_libraries(ctc_gpu_check PRIVATE ctc_gpu_backend)
