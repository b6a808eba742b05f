# enable_language(CUDA) caches nvcc's one default architecture when the user names none. Only the
# cache entry's help text tells that from a choice.
get_property(origin CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
set(architectures "${CMAKE_CUDA_ARCHITECTURES}")
if(NOT architectures OR (origin STREQUAL "CUDA architectures" AND architectures MATCHES "^(52|75)$"
                         AND NOT DEFINED ENV{CUDAARCHS}))
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code
                  OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  set(architectures "")
  # Machine code also runs on later minor versions, so these cover every card that nvcc knows.
  foreach(architecture 50 60 70 75 80 86 89 90 100 110 120)
    if(architecture IN_LIST known)
      list(APPEND architectures ${architecture}-real)
      set(newest ${architecture})
    endif()
  endforeach()
  list(APPEND architectures ${newest}-virtual) # PTX, for cards yet to come.
endif()
message(STATUS "CTC kernels for CUDA architectures: ${architectures}")

add_library(crnn_ctc_cuda STATIC loss.cu)
set_target_properties(crnn_ctc_cuda PROPERTIES
  CUDA_ARCHITECTURES "${architectures}" CUDA_STANDARD 20 POSITION_INDEPENDENT_CODE ON
  CUDA_STANDARD_REQUIRED OFF) # CMake before 3.25.2 can only ask nvcc for C++17, which also does.
# A spill would put a trip to memory into each step of the recursion.
target_compile_options(crnn_ctc_cuda PRIVATE -Wno-deprecated-gpu-targets -Xptxas=--warn-on-spills
  $<$<BOOL:${CRNN_WERROR}>:-Xptxas=--warning-as-error>)
target_compile_definitions(crnn_ctc_cuda PUBLIC CRNN_CTC_CUDA)
target_link_libraries(crnn_ctc_cuda PUBLIC crnn_ctc_problem)
# So that a user of the installed library need not enable the CUDA language.
target_link_libraries(crnn_ctc_cuda INTERFACE $<INSTALL_INTERFACE:CUDA::cudart_static>)
