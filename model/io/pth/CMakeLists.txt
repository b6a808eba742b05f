target_sources(crnn_model PRIVATE
  globals.cpp
  infer_architecture.cpp
  pickle.cpp
  reader.cpp
  state_dict.cpp
  tensor.cpp
  writer.cpp
  zip_archive.cpp)
target_link_libraries(crnn_model PRIVATE crnn::zip)
