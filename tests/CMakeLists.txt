function(crnn_add_test name)
  add_executable(${name} ${ARGN})
  # They only call optimised code, and compile several times faster this way.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE GTest::gtest_main rapidcheck crnn_warnings)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

if(NOT CRNN_PROGRAM)
  add_subdirectory(app/api)
  return()
endif()

add_subdirectory(bench/ctc)
add_subdirectory(bench/loader)
add_subdirectory(ctc)
add_subdirectory(model/pth)
add_subdirectory(stand_in)
add_subdirectory(toy_family)

# Tests that need no LibTorch start in milliseconds, so they get a program of their own.
file(GLOB sources CONFIGURE_DEPENDS ctc/decode/*_test.cpp data/*_test.cpp)
crnn_add_test(unit_test ${sources} model/align_text_test.cpp model/int8_test.cpp
  model/model_test.cpp model/pattern_test.cpp model/word_scripts_test.cpp)
target_link_libraries(unit_test PRIVATE crnn_data crnn_model crnn::opencv_imgcodecs ICU::uc)

file(GLOB sources CONFIGURE_DEPENDS app/*_test.cpp model/train/*_test.cpp)
crnn_add_test(training_test ${sources} model/backends_test.cpp model/calibration_test.cpp
  model/cpu_kernels_test.cpp model/diagnosis_test.cpp)
target_link_libraries(training_test PRIVATE crnn_torch_app crnn_torch_backend hwy::hwy torch_cuda_kernels)

add_subdirectory(app/api)
