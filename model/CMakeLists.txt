find_package(nlohmann_json REQUIRED)

# Describing, reading and writing a model needs no LibTorch; only running one does.
add_library(crnn_model STATIC
  architecture.cpp
  head.cpp
  initialize.cpp
  io/metadata.cpp
  io/safetensors.cpp
  network/scaffold.cpp)
target_link_libraries(crnn_model PUBLIC crnn_text PRIVATE nlohmann_json::nlohmann_json crnn_warnings)
add_subdirectory(builtin)
add_subdirectory(export)
add_subdirectory(io/pth)

add_library(crnn_network STATIC network/network.cpp network/tensors.cpp)
target_link_libraries(crnn_network PUBLIC crnn_model torch PRIVATE crnn_warnings)
