find_package(hwy CONFIG REQUIRED)

add_subdirectory(bench/ctc)
add_subdirectory(ctc)
add_subdirectory(model/pth)

# Tests that need no LibTorch start in milliseconds, so they get a program of their own.
add_executable(unit_test
  ctc/decode/beam_test.cpp
  ctc/decode/greedy_test.cpp
  data/batching_test.cpp
  model/model_test.cpp)
target_link_libraries(unit_test PRIVATE crnn_data crnn_decode crnn_model)
add_subdirectory(data)

add_executable(training_test
  app/config_test.cpp
  app/doctor_test.cpp
  app/learner_test.cpp
  app/schedule_test.cpp
  model/cpu_kernels_test.cpp
  model/network_test.cpp)
target_link_libraries(training_test PRIVATE crnn_app crnn_network hwy::hwy torch_cuda_kernels)

foreach(program unit_test training_test)
  # They only call optimised code, and compile several times faster this way.
  target_compile_options(${program} PRIVATE -O0)
  target_link_libraries(${program} PRIVATE GTest::gtest_main rapidcheck crnn_warnings)
  add_test(NAME ${program} COMMAND ${program})
  set_tests_properties(${program} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endforeach()
