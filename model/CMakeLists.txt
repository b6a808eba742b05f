# Describing, reading and writing a model needs no LibTorch; only running one does.
add_library(crnn_model STATIC
  architecture.cpp
  head.cpp
  initialize.cpp
  io/metadata.cpp
  io/safetensors.cpp
  network/scaffold.cpp)
target_link_libraries(crnn_model PUBLIC crnn_text
  PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB crnn_warnings)
add_subdirectory(builtin)
add_subdirectory(export)
add_subdirectory(io/pth)

add_library(crnn_network STATIC
  network/convolutions.cpp
  network/cpu/first_layer.cpp
  network/cpu/lstm.cpp
  network/cpu/lstm_cell.cpp
  network/cpu/product.cpp
  network/cpu/tasks.cpp
  network/cpu/winograd.cpp
  network/cpu/winograd_transforms.cpp
  network/network.cpp
  network/tensors.cpp)
find_package(hwy CONFIG REQUIRED)
# at::parallel_for is a template, which runs on one thread unless its caller has OpenMP on.
target_link_libraries(crnn_network PUBLIC crnn_model torch
  PRIVATE hwy::hwy OpenMP::OpenMP_CXX crnn_warnings)
