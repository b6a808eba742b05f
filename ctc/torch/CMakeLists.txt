# Add this folder after find_package(Torch).
add_library(crnn_ctc_torch STATIC loss.cpp)
add_library(crnn::ctc_torch ALIAS crnn_ctc_torch)
crnn_ctc_configure(crnn_ctc_torch)

# at::parallel_for is a template, which runs on one thread unless its caller has OpenMP on.
find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(crnn_ctc_torch PUBLIC crnn::ctc torch PRIVATE OpenMP::OpenMP_CXX)
