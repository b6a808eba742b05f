add_executable(ctc_bench ctc_bench.cpp ctc_timing.cpp)
crnn_ctc_configure(ctc_bench)
target_link_libraries(ctc_bench PRIVATE crnn::ctc_torch torch_cuda_kernels)
# It only calls optimised code, and compiles several times faster this way.
target_compile_options(ctc_bench PRIVATE -O0)
