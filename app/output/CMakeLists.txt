file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(crnn_output STATIC ${sources})
set_target_properties(crnn_output PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(crnn_output PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(crnn_output PUBLIC crnn_model crnn_page_files
  PRIVATE nlohmann_json::nlohmann_json crnn_warnings)
