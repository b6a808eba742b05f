file(GLOB sources CONFIGURE_DEPENDS kernels/*.cpp)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(FILTER sources EXCLUDE REGEX "int8_avx[^/]+$")
endif()
# Without contraction, every int8 kernel rounds alike, in blocks of every size.
set_source_files_properties(kernels/int8_avx512_vnni.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-ffp-contract=off")
set_source_files_properties(kernels/int8_avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-ffp-contract=off")
set_source_files_properties(kernels/int8_portable.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
add_library(crnn_kernels STATIC ${sources})
target_include_directories(crnn_kernels PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(crnn_kernels PRIVATE hwy::hwy Threads::Threads crnn_warnings)

# Opens, reads with and exports a model, with no LibTorch.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/model/(api|kernels|backends/torch)/[^/]+$")
add_library(crnn_model STATIC ${sources})
target_link_libraries(crnn_model PUBLIC crnn_decode crnn_image crnn_kernels
  PRIVATE crnn::md nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp ZLIB::ZLIB
          crnn_warnings)
set_target_properties(crnn_kernels crnn_model PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The EasyOCR export writes this module out, so the library holds it as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS easyocr/network.py)
file(READ easyocr/network.py module)
file(CONFIGURE OUTPUT embedded/model/easyocr/network.py.inc CONTENT "R\"py(@module@)py\"" @ONLY)
set_source_files_properties(easyocr/export.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/embedded)

# The assembler reads this file. Its hash is on the command line for the compiler cache to see.
set(base ${CMAKE_CURRENT_SOURCE_DIR}/base/base.safetensors)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${base})
file(SHA256 ${base} hash)
set_source_files_properties(base/base_model.cpp PROPERTIES
  COMPILE_DEFINITIONS "CRNN_BASE_MODEL_FILE=\"${base}\";CRNN_BASE_MODEL_HASH=${hash}")

if(NOT TARGET torch)
  return()
endif()
file(GLOB sources CONFIGURE_DEPENDS backends/torch/*.cpp)
add_library(crnn_torch_backend STATIC ${sources})
target_link_libraries(crnn_torch_backend PUBLIC crnn_model torch PRIVATE OpenMP::OpenMP_CXX crnn_warnings)
