# The part that needs no library, on which the CPU and the CUDA kernels both build.

function(crnn_ctc_configure target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(TARGET crnn_warnings)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:crnn_warnings>)
  endif()
endfunction()

add_library(crnn_ctc_problem STATIC ${CMAKE_CURRENT_LIST_DIR}/problem.cpp)
crnn_ctc_configure(crnn_ctc_problem)
target_compile_features(crnn_ctc_problem PUBLIC cxx_std_20)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH include_root)
target_include_directories(crnn_ctc_problem PUBLIC $<BUILD_INTERFACE:${include_root}>)
