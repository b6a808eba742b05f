file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(crnn_library SHARED ${sources})
add_library(crnn::crnn ALIAS crnn_library)
set_target_properties(crnn_library PROPERTIES OUTPUT_NAME crnn EXPORT_NAME crnn SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(crnn_library INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:include>)
target_compile_definitions(crnn_library PRIVATE CRNN_VERSION="${PROJECT_VERSION}")
target_link_libraries(crnn_library PRIVATE crnn_output crnn_warnings)
target_link_options(crnn_library PRIVATE LINKER:--as-needed,--gc-sections
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(NOT CRNN_SANITIZED) # A sanitizer's runtime is in the program, and replaces parts of C++'s.
  # The program may have loaded an older C++ runtime first, as Python with NumPy does.
  target_link_options(crnn_library PRIVATE -static-libstdc++ LINKER:--no-undefined)
endif()

install(TARGETS crnn_library EXPORT crnn_library LIBRARY DESTINATION lib)
install(EXPORT crnn_library NAMESPACE crnn:: FILE crnn-library.cmake DESTINATION lib/cmake/crnn)
if(NOT CRNN_PROGRAM) # Otherwise ctc/ installs the package that both are in.
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(crnn-config-version.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES ${PROJECT_SOURCE_DIR}/ctc/cmake/crnn-config.cmake
    ${CMAKE_CURRENT_BINARY_DIR}/crnn-config-version.cmake DESTINATION lib/cmake/crnn)
endif()
configure_file(crnn.pc.in crnn.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/crnn.pc DESTINATION lib/pkgconfig)
install(FILES crnn.h DESTINATION include)
install(FILES example.c DESTINATION share/crnn)
