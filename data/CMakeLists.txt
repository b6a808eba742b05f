# crnn_text and crnn_image are all that reading an image needs. They use neither ICU nor OpenCV.
set(not_for_reading system/installation.cpp system/module.cpp text/character_names.cpp
  text/look_alikes.cpp text/text_file.cpp text/text_reader.cpp image/codecs/encode.cpp)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} system/*.cpp text/*.cpp)
list(REMOVE_ITEM sources ${not_for_reading})
add_library(crnn_text STATIC ${sources})
target_include_directories(crnn_text PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(crnn_text PUBLIC fmt::fmt
  PRIVATE crnn::fribidi crnn::utf8proc yaml-cpp::yaml-cpp crnn_warnings)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} image/*.cpp)
list(REMOVE_ITEM sources ${not_for_reading})
set(page_basics page/cut_line.cpp page/geometry.cpp page/line_band.cpp page/page.cpp)
add_library(crnn_image STATIC ${sources} ${page_basics})
target_link_libraries(crnn_image PUBLIC crnn_text
  PRIVATE crnn::gif crnn::jpeg crnn::openjp2 crnn::png crnn::webpdemux TIFF::TIFF crnn_warnings)
# -fno-trapping-math lets GCC vectorise loops that clamp. -ffp-contract=off forbids fused
# multiply-adds, so that results are the same on all processors.
target_compile_options(crnn_image PRIVATE -fno-trapping-math -ffp-contract=off)
set_target_properties(crnn_text crnn_image PROPERTIES POSITION_INDEPENDENT_CODE ON)

if(NOT CRNN_PROGRAM)
  return()
endif()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  augment/*.cpp dataset/*.cpp page/*.cpp sources/*.cpp synth/*.cpp)
list(FILTER sources EXCLUDE REGEX "/pdf_module/[^/]+$")
list(REMOVE_ITEM sources ${page_basics})
add_library(crnn_data STATIC ${sources} ${not_for_reading})
target_link_libraries(crnn_data
  PUBLIC crnn_image crnn::opencv_core crnn::opencv_imgproc pugixml::pugixml Threads::Threads
  PRIVATE ICU::uc ICU::i18n ICU::data Freetype::Freetype Fontconfig::Fontconfig crnn::raqm crnn::lmdb
          crnn::jpeg crnn::png nlohmann_json::nlohmann_json TIFF::TIFF ZLIB::ZLIB
          ${CMAKE_DL_LIBS} crnn_warnings)
