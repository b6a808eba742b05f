# Only the kernels and their emulator are instrumented, which keeps these two builds short.
add_library(ctc_thread_scheduler STATIC ../emulator/thread_scheduler.cpp)
crnn_ctc_configure(ctc_thread_scheduler)
target_link_libraries(ctc_thread_scheduler PUBLIC ctc_test_support Threads::Threads)

function(add_sanitizer_run name sanitizers)
  add_executable(${name} main.cpp ../emulator/backend.cpp
    ${PROJECT_SOURCE_DIR}/ctc/cpu/kernels.cpp ${PROJECT_SOURCE_DIR}/ctc/cpu/loss.cpp)
  crnn_ctc_configure(${name})
  target_compile_options(${name} PRIVATE -fsanitize=${sanitizers} -fno-sanitize-recover=all -O1 -g1)
  target_link_options(${name} PRIVATE -fsanitize=${sanitizers})
  target_link_libraries(${name} PRIVATE ctc_thread_scheduler hwy::hwy)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_sanitizer_run(ctc_asan address,undefined)
add_sanitizer_run(ctc_tsan thread)
# GCC warns that ThreadSanitizer ignores fences, which is just what the emulated shuffle needs.
target_compile_options(ctc_tsan PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)

add_test(NAME ctc_tsan_planted_race COMMAND ctc_tsan --planted-race)
set_tests_properties(ctc_tsan_planted_race PROPERTIES
  PASS_REGULAR_EXPRESSION "ThreadSanitizer: data race")
add_test(NAME ctc_asan_planted_overrun COMMAND ctc_asan --planted-overrun)
set_tests_properties(ctc_asan_planted_overrun PROPERTIES
  PASS_REGULAR_EXPRESSION "AddressSanitizer: heap-buffer-overflow")
