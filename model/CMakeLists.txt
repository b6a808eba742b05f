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
file(GLOB sources CONFIGURE_DEPENDS *.cpp backends/cpu/*.cpp easyocr/*.cpp export/*.cpp
  families/*.cpp graph/*.cpp io/*.cpp io/pth/*.cpp page/*.cpp page/finder/*.cpp read/*.cpp)
list(FILTER sources EXCLUDE REGEX "/page_stream.cpp$")
add_library(crnn_model STATIC ${sources})
target_link_libraries(crnn_model PUBLIC crnn_builtin crnn_decode crnn_image crnn_kernels
  PRIVATE crnn::md nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp ZLIB::ZLIB
          crnn_warnings)
set_target_properties(crnn_kernels crnn_model PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The EasyOCR export writes this module out, so the library holds it as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS easyocr/network.py)
file(READ easyocr/network.py module)
file(CONFIGURE OUTPUT embedded/model/easyocr/network.py.inc CONTENT "R\"py(@module@)py\"" @ONLY)
set_source_files_properties(easyocr/export.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/embedded)

# The built-in weights are a shared library, so that the two programs and libcrnn need only one copy.
add_library(crnn_builtin SHARED builtin/base_model.cpp)
target_include_directories(crnn_builtin PRIVATE ${PROJECT_SOURCE_DIR})
target_link_options(crnn_builtin PRIVATE LINKER:--as-needed)
set_target_properties(crnn_builtin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/crnn)
# The assembler reads these files. Their hashes are on the command line for the compiler cache to see.
foreach(name base finder)
  set(file ${CMAKE_CURRENT_SOURCE_DIR}/builtin/${name}.safetensors)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(SHA256 ${file} hash)
  string(TOUPPER ${name} name)
  set_property(SOURCE builtin/base_model.cpp APPEND PROPERTY
    COMPILE_DEFINITIONS "CRNN_${name}_FILE=\"${file}\"" CRNN_${name}_HASH=${hash})
endforeach()

if(NOT TARGET torch)
  return()
endif()

# Reads documents and scores data sets, on a device that the caller has started. It has no LibTorch.
file(GLOB sources CONFIGURE_DEPENDS
  device/*.cpp distributed/*.cpp evaluate/*.cpp page/page_stream.cpp)
add_library(crnn_reading STATIC ${sources})
target_link_libraries(crnn_reading PUBLIC crnn_data crnn_model nlohmann_json::nlohmann_json
  PRIVATE ICU::uc crnn_warnings)

file(GLOB sources CONFIGURE_DEPENDS backends/torch/*.cpp)
add_library(crnn_torch_backend STATIC ${sources})
target_link_libraries(crnn_torch_backend PUBLIC crnn_model torch PRIVATE OpenMP::OpenMP_CXX crnn_warnings)

# Starts LibTorch's devices, and trains. Its public headers do not include LibTorch's.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS device/torch/*.cpp train/*.cpp)
add_library(crnn_train STATIC ${sources})
# This code only makes decisions and queues LibTorch's operators.
target_compile_options(crnn_train PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(crnn_train PUBLIC crnn_reading
  PRIVATE crnn_torch_backend crnn::ctc_torch yaml-cpp::yaml-cpp ${CMAKE_DL_LIBS} crnn_warnings)
if(CRNN_CUDA)
  target_compile_definitions(crnn_train PRIVATE CRNN_CUDA)
  get_target_property(architectures crnn_ctc_cuda CUDA_ARCHITECTURES)
  list(JOIN architectures "," architectures)
  set_source_files_properties(device/torch/facts.cpp PROPERTIES
    COMPILE_DEFINITIONS CRNN_CUDA_ARCHITECTURES="${architectures}")
endif()
