# The first two are all that reading a line needs.
file(GLOB sources CONFIGURE_DEPENDS base/*.cpp text/*.cpp)
add_library(crnn_text STATIC ${sources})
target_include_directories(crnn_text PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(crnn_text PUBLIC fmt::fmt
  PRIVATE ICU::uc ICU::i18n ICU::data yaml-cpp::yaml-cpp crnn_warnings)

file(GLOB sources CONFIGURE_DEPENDS image/*.cpp)
add_library(crnn_image STATIC ${sources})
target_link_libraries(crnn_image
  PUBLIC crnn_text crnn::opencv_core crnn::opencv_imgproc crnn::opencv_imgcodecs
  PRIVATE TIFF::TIFF ZLIB::ZLIB crnn_warnings)
# Otherwise GCC does not vectorise a loop that clamps. No result changes.
set_source_files_properties(image/line_band.cpp image/line_ink.cpp image/normalize_line.cpp
  PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  batching/*.cpp dataset/*.cpp page/*.cpp sources/*.cpp synth/*.cpp)
add_library(crnn_data STATIC ${sources})
target_link_libraries(crnn_data PUBLIC crnn_image spdlog::spdlog Threads::Threads
  PRIVATE ICU::uc Freetype::Freetype Fontconfig::Fontconfig crnn::raqm crnn::lmdb
          nlohmann_json::nlohmann_json pugixml::pugixml crnn_warnings)
