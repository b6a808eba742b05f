add_library(ctc_test_support STATIC
  backend.cpp case.cpp check.cpp far_rows.cpp fault_cases.cpp numeric_cases.cpp reference.cpp)
crnn_ctc_configure(ctc_test_support)
target_link_libraries(ctc_test_support PUBLIC crnn_ctc_problem)
# The tables of cases compile slowly when optimised, and take no time to run.
set_source_files_properties(fault_cases.cpp numeric_cases.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(TARGET crnn_ctc_cuda)
  add_library(ctc_gpu_backend STATIC gpu_backend.cpp)
  crnn_ctc_configure(ctc_gpu_backend)
  target_include_directories(ctc_gpu_backend SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_link_libraries(ctc_gpu_backend PUBLIC ctc_test_support crnn_ctc_cuda)
endif()
