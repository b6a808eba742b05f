# The module for PDF, which is left out if its libraries are missing.
option(CRNN_PDF "Build the module that reads and writes PDF, if qpdf and PDFium are found" ON)
if(NOT CRNN_PDF)
  return()
endif()

# conda-forge and PyPI both have PDFium inside pypdfium2.
file(GLOB packaged ${CRNN_BUNDLE}/lib/python3*/site-packages/pypdfium2_raw)
find_library(pdfium_LIBRARY pdfium HINTS ${packaged})
find_library(qpdf_LIBRARY qpdf)
find_path(qpdf_INCLUDE_DIR qpdf/QPDF.hh)
if(NOT pdfium_LIBRARY OR NOT qpdf_LIBRARY OR NOT qpdf_INCLUDE_DIR)
  message(STATUS "libpdfium or libqpdf is not found, so there is no support for PDF")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS data/page/formats/pdf_module/*.cpp)
list(FILTER sources EXCLUDE REGEX "/isolated_pdfium.cpp$")
add_library(crnn_pdf MODULE ${sources} data/page/formats/tiff.cpp)
target_compile_definitions(crnn_pdf PRIVATE POINTERHOLDER_TRANSITION=4) # qpdf 11 asks for it.
target_include_directories(crnn_pdf SYSTEM PRIVATE ${qpdf_INCLUDE_DIR})
target_link_libraries(crnn_pdf PRIVATE ${qpdf_LIBRARY} crnn_image TIFF::TIFF)
# As for libcrnn, which may load it into a process that has an older C++ runtime.
target_link_options(crnn_pdf PRIVATE -static-libstdc++)
add_library(crnn_pdfium MODULE data/page/formats/pdf_module/isolated_pdfium.cpp)
target_include_directories(crnn_pdfium PRIVATE ${PROJECT_SOURCE_DIR})

cmake_path(GET pdfium_LIBRARY PARENT_PATH folder)
foreach(module crnn_pdf crnn_pdfium)
  set_target_properties(${module} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_link_libraries(${module} PRIVATE ${pdfium_LIBRARY} crnn_warnings)
  target_link_options(${module} PRIVATE
    LINKER:--as-needed,--no-undefined,--exclude-libs,ALL,-rpath,${folder})
endforeach()
