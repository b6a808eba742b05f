# The real program with one more family: this folder, and its row in a copy of the table.
set(table ${PROJECT_SOURCE_DIR}/model/families/table.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(READ ${table} text)
string(REPLACE "\nstd::span" "Network describe_toy(const Architecture& architecture);\n\nstd::span"
  text "${text}")
string(REPLACE "\n  };" "\n      {\"toy\", describe_toy, 8, \"\"},\n  };" text "${text}")
file(CONFIGURE OUTPUT table.cc CONTENT "${text}" @ONLY)

add_executable(crnn_toy_family
  ${PROJECT_SOURCE_DIR}/app/cli/main.cpp toy.cpp ${CMAKE_CURRENT_BINARY_DIR}/table.cc)
target_link_libraries(crnn_toy_family PRIVATE crnn_torch_app crnn_warnings)
