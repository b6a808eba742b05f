# Installs the program, its example configs and its shell completion. app/api/ installs libcrnn,
# and ctc/ installs crnn::ctc.
set(CRNN_BUNDLE "" CACHE PATH "An environment whose libraries and fonts are installed with crnn")

set(programs crnn_library)
install(TARGETS crnn_builtin DESTINATION lib/crnn)
foreach(module crnn_mpi crnn_pdf crnn_pdfium)
  if(TARGET ${module})
    install(TARGETS ${module} DESTINATION lib)
    list(APPEND programs ${module})
  endif()
endforeach()
if(CRNN_PROGRAM)
  # The program looks for its other folders beside its own, whatever the distribution's habit.
  install(TARGETS crnn DESTINATION bin)
  install(TARGETS crnn_torch DESTINATION libexec)
  list(APPEND programs crnn crnn_torch)
  install(DIRECTORY configs DESTINATION share/crnn)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/crnn)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/share/crnn/configs SYMBOLIC)
  install(DIRECTORY docs DESTINATION share/doc/crnn)
  install(FILES README.md DESTINATION share/doc/crnn)
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:crnn>]] completion
    OUTPUT_FILE [[${PROJECT_BINARY_DIR}/completion.bash]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${PROJECT_BINARY_DIR}/completion.bash
    DESTINATION share/bash-completion/completions RENAME crnn)
endif()
install(FILES LICENSE DESTINATION share/doc/crnn)

# In a run path of the build's own, CMake would leave empty entries, which mean the working folder.
set_target_properties(${programs} PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/crnn" BUILD_WITH_INSTALL_RPATH ON)
if(NOT EXISTS ${CRNN_BUNDLE}/conda-meta) # Conda's compiler adds its environment.
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  if(CRNN_PROGRAM)
    # That leaves out folders within the checkout, where a virtual environment often is.
    set_property(TARGET crnn_torch APPEND PROPERTY INSTALL_RPATH ${torch_run_path})
  endif()
endif()
if(NOT CRNN_BUNDLE)
  return()
endif()

foreach(program IN LISTS programs)
  # Unlike the newer kind of run path, this one also serves the libraries' own dependencies.
  target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
endforeach()
configure_file(cmake/bundle.cmake.in bundle.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/bundle.cmake)
if(CRNN_PROGRAM AND EXISTS ${CRNN_BUNDLE}/fonts)
  install(DIRECTORY ${CRNN_BUNDLE}/fonts DESTINATION share/crnn PATTERN .uuid EXCLUDE)
  install(FILES cmake/fonts.conf DESTINATION share/crnn)
endif()
