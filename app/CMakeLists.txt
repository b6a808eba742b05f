add_subdirectory(config)
add_subdirectory(review)

# crnn_add_app_library(NAME SOURCE...)
function(crnn_add_app_library name)
  add_library(${name} STATIC ${ARGN})
  target_compile_definitions(${name} PRIVATE CRNN_VERSION="${PROJECT_VERSION}")
  # None of this code is hot, and its header-only libraries compile in half the time.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_link_libraries(${name} PRIVATE nlohmann_json::nlohmann_json crnn_warnings)
endfunction()

# The commands that need no LibTorch, and all that they call.
set(torch_commands cli/check.cpp cli/doctor.cpp cli/train.cpp)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  cli/*.cpp pages/*.cpp report/*.cpp review/*.cpp)
list(REMOVE_ITEM sources ${torch_commands} report/finder_report.cpp review/http_server.cpp review/web_files.cpp
  cli/front.cpp cli/main.cpp cli/with_libtorch.cpp cli/without_libtorch.cpp)
crnn_add_app_library(crnn_app ${sources})
target_link_libraries(crnn_app PUBLIC crnn_config crnn_output crnn_reading CLI11::CLI11 spdlog::spdlog
  PRIVATE crnn_http ICU::uc)
if(indicators_FOUND)
  target_link_libraries(crnn_app PRIVATE indicators::indicators)
  set_source_files_properties(cli/progress_bar.cpp PROPERTIES COMPILE_DEFINITIONS CRNN_INDICATORS)
endif()

# Every command. Each program brings its own definitions of what cli/libtorch.h declares.
crnn_add_app_library(crnn_torch_app ${torch_commands} doctor/report.cpp report/finder_report.cpp)
target_link_libraries(crnn_torch_app PUBLIC crnn_app crnn_train)
target_sources(crnn_torch_app INTERFACE cli/with_libtorch.cpp)

add_executable(crnn_torch cli/main.cpp)
set_target_properties(crnn_torch PROPERTIES
  OUTPUT_NAME crnn-torch RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
target_link_libraries(crnn_torch PRIVATE crnn_torch_app crnn_warnings)

add_executable(crnn cli/front.cpp cli/without_libtorch.cpp)
add_dependencies(crnn crnn_torch)
target_link_options(crnn PRIVATE LINKER:--as-needed)
target_link_libraries(crnn PRIVATE crnn_app ${CMAKE_DL_LIBS} crnn_warnings)
