target_sources(crnn_model PRIVATE
  easyocr.cpp
  easyocr_name.cpp
  onnx.cpp
  onnx_graph.cpp)
