# A project that knows crnn only as installed.
cmake_minimum_required(VERSION 3.25)
project(outside CXX)

find_package(crnn 0.1 REQUIRED)
add_executable(outside main.cpp)
target_link_libraries(outside PRIVATE crnn::ctc)
