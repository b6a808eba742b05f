# Not find_package: where libzip is split into several packages, that needs its programs too.
find_library(LIBZIP_LIBRARY zip REQUIRED)
find_path(LIBZIP_INCLUDE_DIR zip.h REQUIRED)

target_sources(crnn_model PRIVATE
  globals.cpp
  infer_architecture.cpp
  pickle.cpp
  reader.cpp
  state_dict.cpp
  tensor.cpp
  writer.cpp
  zip_archive.cpp)
target_include_directories(crnn_model SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIR})
target_link_libraries(crnn_model PRIVATE ${LIBZIP_LIBRARY})
