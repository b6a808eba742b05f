add_library(crnn_decode STATIC align.cpp automaton.cpp beam.cpp ngram.cpp probability.cpp
  single_edits.cpp)
target_include_directories(crnn_decode PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(crnn_decode PRIVATE crnn_warnings)
set_target_properties(crnn_decode PROPERTIES POSITION_INDEPENDENT_CODE ON)
