# A project of its own, which scripts/fuzz.sh builds with Clang. It needs no LibTorch.
cmake_minimum_required(VERSION 3.25)
project(crnn_fuzzers LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
  -fsanitize=fuzzer-no-link,address,undefined)
add_link_options(-fsanitize=fuzzer,address,undefined)
add_library(crnn_warnings INTERFACE)

cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(CRNN_PROGRAM ON)
include(${PROJECT_SOURCE_DIR}/cmake/dependencies.cmake)
foreach(folder ctc/decode data model app/config)
  add_subdirectory(${PROJECT_SOURCE_DIR}/${folder} ${folder} EXCLUDE_FROM_ALL)
endforeach()

foreach(name config image labels pth)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
endforeach()
target_link_libraries(config_fuzzer PRIVATE crnn_config)
target_link_libraries(image_fuzzer PRIVATE crnn_image)
target_link_libraries(labels_fuzzer PRIVATE crnn_data)
target_link_libraries(pth_fuzzer PRIVATE crnn_model)
