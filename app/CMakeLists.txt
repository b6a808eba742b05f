add_subdirectory(runtime/mpi)

# The files that see LibTorch. Their headers do not, which keeps the rest quick to compile.
file(GLOB sources CONFIGURE_DEPENDS runtime/doctor/*.cpp train/step/*.cpp)
add_library(crnn_engine STATIC ${sources} runtime/card.cpp runtime/with_libtorch.cpp)
# They only queue LibTorch's operators.
target_compile_options(crnn_engine PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(crnn_engine PUBLIC crnn_data crnn_model
  PRIVATE ${CMAKE_DL_LIBS} crnn_torch_backend crnn::ctc_torch crnn_warnings)
if(CRNN_CUDA)
  target_compile_definitions(crnn_engine PRIVATE CRNN_CUDA)
  get_target_property(architectures crnn_ctc_cuda CUDA_ARCHITECTURES)
  list(JOIN architectures "," architectures)
  set_source_files_properties(runtime/doctor/facts.cpp PROPERTIES
    COMPILE_DEFINITIONS CRNN_CUDA_ARCHITECTURES="${architectures}")
endif()

add_subdirectory(config)
add_subdirectory(pages)
add_subdirectory(review)

file(GLOB sources CONFIGURE_DEPENDS
  commands/*.cpp eval/*.cpp output/*.cpp output/pages/*.cpp pages/*.cpp review/*.cpp
  train/plan/*.cpp train/run/*.cpp)
list(FILTER sources EXCLUDE REGEX "/review/(http_server|web_files).cpp$")
add_library(crnn_app STATIC
  ${sources}
  runtime/compute.cpp
  runtime/installation.cpp
  runtime/log.cpp
  runtime/module.cpp
  runtime/open_reader.cpp
  runtime/progress_bar.cpp
  runtime/ranks.cpp
  runtime/stop_signal.cpp)
target_compile_definitions(crnn_app PRIVATE CRNN_VERSION="${PROJECT_VERSION}")
# None of this code is hot, and its header-only libraries compile in half the time.
target_compile_options(crnn_app PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(crnn_app PUBLIC crnn_config CLI11::CLI11
  PRIVATE crnn_http ICU::uc nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp ${CMAKE_DL_LIBS} crnn_warnings)
if(indicators_FOUND)
  target_link_libraries(crnn_app PRIVATE indicators::indicators)
  set_source_files_properties(runtime/progress_bar.cpp PROPERTIES
    COMPILE_DEFINITIONS CRNN_INDICATORS)
endif()

# The commands and the engine call each other.
add_library(crnn_whole INTERFACE)
target_link_libraries(crnn_whole INTERFACE "$<LINK_GROUP:RESCAN,crnn_app,crnn_engine>")

add_executable(crnn_torch main.cpp)
set_target_properties(crnn_torch PROPERTIES
  OUTPUT_NAME crnn-torch RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
target_link_libraries(crnn_torch PRIVATE crnn_whole crnn_warnings)

add_executable(crnn front.cpp runtime/without_libtorch.cpp)
add_dependencies(crnn crnn_torch)
target_link_options(crnn PRIVATE LINKER:--as-needed)
target_link_libraries(crnn PRIVATE crnn_app crnn_warnings)
