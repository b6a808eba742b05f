# Needs a target named torch.
add_library(crnn_ctc_torch STATIC device.cpp loss.cpp)
add_library(crnn::ctc_torch ALIAS crnn_ctc_torch)
crnn_ctc_configure(crnn_ctc_torch)

# at::parallel_for is a template, which runs on one thread unless its caller has OpenMP on.
find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(crnn_ctc_torch PUBLIC crnn::ctc torch PRIVATE OpenMP::OpenMP_CXX)

add_library(crnn_ctc_operator MODULE operator.cpp)
crnn_ctc_configure(crnn_ctc_operator)
target_link_libraries(crnn_ctc_operator PRIVATE crnn::ctc_torch)
# Only pip needs it. Elsewhere it is declared for the linters' sake.
set_target_properties(crnn_ctc_operator PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${CRNN_PYTHON}>>)
