# scripts/sanitize.sh builds these under AddressSanitizer and ThreadSanitizer too.
crnn_add_test(api_test api_test.cpp)
target_compile_definitions(api_test PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
target_link_libraries(api_test PRIVATE crnn::crnn Threads::Threads)
# conda's linker looks for what libcrnn needs inside its own sysroot.
target_link_options(api_test PRIVATE LINKER:--allow-shlib-undefined)
