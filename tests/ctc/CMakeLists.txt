add_subdirectory(support)
add_subdirectory(sanitizers)

add_executable(ctc_test
  backends_test.cpp harness_test.cpp emulator/backend.cpp emulator/fiber_scheduler.cpp)
crnn_ctc_configure(ctc_test)
target_link_libraries(ctc_test PRIVATE
  crnn::ctc ctc_test_support GTest::gtest_main rapidcheck Threads::Threads)
if(CRNN_CUDA)
  target_link_libraries(ctc_test PRIVATE ctc_gpu_backend)
  add_subdirectory(gpu_check)
endif()

add_executable(ctc_torch_test torch_test.cpp)
crnn_ctc_configure(ctc_torch_test)
target_link_libraries(ctc_torch_test PRIVATE crnn::ctc_torch torch_cuda_kernels GTest::gtest_main)

# These only call optimised code, and compile several times faster this way.
set_source_files_properties(backends_test.cpp harness_test.cpp torch_test.cpp
  PROPERTIES COMPILE_OPTIONS -O0)

add_test(NAME ctc COMMAND ctc_test --gtest_filter=-*LargeCases*)
add_test(NAME ctc_large COMMAND ctc_test --gtest_filter=*LargeCases*)
add_test(NAME ctc_torch COMMAND ctc_torch_test)
set_tests_properties(ctc PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
set_tests_properties(ctc_large PROPERTIES LABELS full)
