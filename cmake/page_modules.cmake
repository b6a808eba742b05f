# The two modules for pages. Each is left out if its library is missing.
option(CRNN_LAYOUT "Build the module that finds lines on a page, if Tesseract is found" ON)
option(CRNN_PDF "Build the module that reads and writes PDF, if qpdf is found" ON)

# crnn_add_module(NAME LIBRARY HEADER SOURCE...)
function(crnn_add_module name library header)
  find_library(${library}_LIBRARY ${library})
  find_path(${library}_INCLUDE_DIR ${header})
  if(NOT ${library}_LIBRARY OR NOT ${library}_INCLUDE_DIR)
    message(STATUS "lib${library} is not found, so there is no ${name} module")
    return()
  endif()
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_include_directories(${name} SYSTEM PRIVATE ${${library}_INCLUDE_DIR})
  target_link_options(${name} PRIVATE LINKER:--as-needed,--no-undefined,--exclude-libs,ALL)
  target_link_libraries(${name} PRIVATE ${${library}_LIBRARY} crnn_image crnn::opencv_core
    TIFF::TIFF crnn_warnings)
endfunction()

if(CRNN_LAYOUT)
  crnn_add_module(crnn_layout tesseract tesseract/baseapi.h model/page/finder/tesseract_layout.cpp)
endif()
if(CRNN_PDF)
  set(formats data/page/formats)
  crnn_add_module(crnn_pdf qpdf qpdf/QPDF.hh ${formats}/tiff.cpp ${formats}/pdf_module/open_pdf.cpp
    ${formats}/pdf_module/searchable_pdf.cpp ${formats}/pdf_module/text_layer.cpp)
endif()
