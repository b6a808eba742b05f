include(GoogleTest)

# scripts/fuzz.sh builds fuzzer.cpp, which needs Clang.
add_executable(pth_tests export_test.cpp infer_architecture_test.cpp reader_test.cpp)
target_compile_definitions(pth_tests PRIVATE PTH_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
target_link_libraries(pth_tests PRIVATE crnn_model GTest::gtest_main rapidcheck)
gtest_discover_tests(pth_tests DISCOVERY_MODE PRE_TEST)
