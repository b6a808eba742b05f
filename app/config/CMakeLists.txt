file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(crnn_config STATIC ${sources})
target_compile_options(crnn_config PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(crnn_config PUBLIC crnn_data crnn_model
  PRIVATE yaml-cpp::yaml-cpp crnn_warnings)
