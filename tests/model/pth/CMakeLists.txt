include(GoogleTest)

add_executable(pth_tests export_test.cpp infer_architecture_test.cpp reader_test.cpp)
target_compile_definitions(pth_tests PRIVATE PTH_SEEDS="${PROJECT_SOURCE_DIR}/tests/fuzz/pth_seeds")
target_link_libraries(pth_tests PRIVATE crnn_model GTest::gtest_main rapidcheck)
gtest_discover_tests(pth_tests DISCOVERY_MODE PRE_TEST)
