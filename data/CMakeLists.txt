# crnn_text, crnn_image and crnn_page_files are all that libcrnn needs. They use neither ICU nor OpenCV.
set(not_for_reading text/character_names.cpp text/look_alikes.cpp text/text_file.cpp
  text/text_reader.cpp)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} system/*.cpp text/*.cpp)
list(REMOVE_ITEM sources ${not_for_reading})
add_library(crnn_text STATIC ${sources})
target_include_directories(crnn_text PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(crnn_text PUBLIC fmt::fmt
  PRIVATE crnn::fribidi crnn::utf8proc nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp
          ${CMAKE_DL_LIBS} crnn_warnings)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} image/*.cpp)
set(page_basics page/cut_line.cpp page/geometry.cpp page/line_band.cpp page/page.cpp)
add_library(crnn_image STATIC ${sources} ${page_basics})
target_link_libraries(crnn_image PUBLIC crnn_text
  PRIVATE crnn::gif crnn::jpeg crnn::openjp2 crnn::png crnn::webpdemux TIFF::TIFF
          crnn_warnings)
# -fno-trapping-math lets GCC vectorise loops that clamp. -ffp-contract=off forbids fused
# multiply-adds, so that results are the same on all processors.
target_compile_options(crnn_image PRIVATE -fno-trapping-math -ffp-contract=off)
set(page_files alto find_scan hocr markup page_xml pdf scan_file text tiff xml_lines)
list(TRANSFORM page_files REPLACE ".+" "page/formats/\\0.cpp")
list(APPEND page_files sources/rows/csv_record.cpp)
add_library(crnn_page_files STATIC ${page_files})
target_link_libraries(crnn_page_files PUBLIC crnn_image pugixml::pugixml PRIVATE TIFF::TIFF crnn_warnings)
set_target_properties(crnn_text crnn_image crnn_page_files PROPERTIES POSITION_INDEPENDENT_CODE ON)

if(NOT CRNN_PROGRAM)
  return()
endif()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  augment/*.cpp dataset/*.cpp page/*.cpp sources/*.cpp synth/*.cpp)
list(FILTER sources EXCLUDE REGEX "/pdf_module/[^/]+$")
list(REMOVE_ITEM sources ${page_basics} ${page_files})
add_library(crnn_data STATIC ${sources} ${not_for_reading})
target_link_libraries(crnn_data
  PUBLIC crnn_page_files crnn::opencv_core crnn::opencv_imgproc Threads::Threads
  PRIVATE ICU::uc ICU::i18n ICU::data Freetype::Freetype Fontconfig::Fontconfig crnn::raqm crnn::lmdb
          crnn::jpeg crnn::png nlohmann_json::nlohmann_json TIFF::TIFF ZLIB::ZLIB
          ${CMAKE_DL_LIBS} crnn_warnings)
