cmake_minimum_required(VERSION 3.25)
project(crnn VERSION 0.1.0 LANGUAGES C CXX)

option(CRNN_CUDA "Build the CUDA kernels; LibTorch must be a CUDA build too" OFF)
option(CRNN_TESTS "Build the tests" OFF)
option(CRNN_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(crnn_warnings INTERFACE)
target_compile_options(crnn_warnings INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wshadow $<$<BOOL:${CRNN_WERROR}>:-Werror>>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 raises these falsely inside std::string.
  target_compile_options(crnn_warnings INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Wno-maybe-uninitialized -Wno-restrict>)
endif()

if(CRNN_CUDA)
  enable_language(CUDA)
endif()
include(cmake/dependencies.cmake)
include(cmake/libtorch.cmake)

add_subdirectory(ctc)
add_subdirectory(ctc/decode)
add_subdirectory(ctc/torch)
add_subdirectory(data)
add_subdirectory(model)
add_subdirectory(app)
include(cmake/install.cmake)

if(CRNN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
