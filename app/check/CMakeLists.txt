target_sources(crnn_app PRIVATE
  ../commands/check.cpp
  batch_picture.cpp
  checked_data.cpp
  findings.cpp
  report.cpp)
