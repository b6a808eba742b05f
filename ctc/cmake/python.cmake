# The operator library of the Python module. setup.py says where the user's torch is.
#
# This does not use find_package(Torch), which for a CUDA wheel demands a whole CUDA toolkit even
# when only the CPU kernels are wanted.
set(libraries c10 torch_cpu)
if(CRNN_CUDA)
  string(REGEX MATCH "^[0-9]+" nvcc_major ${CMAKE_CUDA_COMPILER_VERSION})
  if(NOT TORCH_CUDA_VERSION MATCHES "^${nvcc_major}\\.")
    message(FATAL_ERROR
      "nvcc is from CUDA ${CMAKE_CUDA_COMPILER_VERSION}, but torch's CUDA is ${TORCH_CUDA_VERSION}.\n"
      "  Name an nvcc of torch's major version in CUDACXX, or install a torch for CUDA ${nvcc_major}.\n"
      "  For the CPU alone, set CMAKE_ARGS=-DCRNN_CUDA=OFF.")
  endif()
  list(APPEND libraries c10_cuda)
endif()
list(TRANSFORM libraries REPLACE ".+" "${TORCH_LIBRARY_DIR}/lib\\0.so")

add_library(torch INTERFACE IMPORTED)
target_include_directories(torch INTERFACE
  ${TORCH_INCLUDE_DIRS} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(torch INTERFACE ${libraries})
add_subdirectory(torch)

# The static CUDA runtime and Highway stay private, so that they cannot meet another version.
target_link_options(crnn_ctc_operator PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined
  LINKER:--allow-shlib-undefined)
set_target_properties(crnn_ctc_operator PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS crnn_ctc_operator DESTINATION .)
