# The torch-free core. Add this folder before find_package(Torch), which rewrites the CUDA flags.
include(problem.cmake)

find_package(hwy 1.2 CONFIG REQUIRED)
add_library(crnn_ctc STATIC cpu/kernels.cpp cpu/loss.cpp)
add_library(crnn::ctc ALIAS crnn_ctc)
crnn_ctc_configure(crnn_ctc)
target_link_libraries(crnn_ctc PUBLIC crnn_ctc_problem PRIVATE hwy::hwy)

if(CRNN_CUDA)
  add_subdirectory(cuda)
  target_link_libraries(crnn_ctc PUBLIC crnn_ctc_cuda)
endif()
