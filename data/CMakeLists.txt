find_package(ICU REQUIRED COMPONENTS uc data)
find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(Freetype REQUIRED)
find_package(Fontconfig REQUIRED)
# Its pkg-config file would ask for the headers of GLib, which it does not need.
find_library(RAQM_LIBRARY raqm REQUIRED)
find_path(RAQM_INCLUDE_DIR raqm.h REQUIRED)

# Apart from the rest, so that model/ can use it without OpenCV.
add_library(crnn_text STATIC
  io/file.cpp
  text/bidi.cpp
  text/charset.cpp
  text/metrics.cpp
  text/presets.cpp
  text/text_file.cpp
  text/text_settings.cpp
  text/unicode.cpp)
target_include_directories(crnn_text PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(crnn_text PRIVATE ICU::uc ICU::data crnn_warnings)

add_library(crnn_data STATIC
  batching/image_batch.cpp
  batching/sampler.cpp
  batching/training_batch.cpp
  image/augment.cpp
  image/bicubic.cpp
  image/decode.cpp
  image/scale.cpp
  sources/checks.cpp
  sources/csv_record.cpp
  sources/discover.cpp
  sources/file_source.cpp
  sources/gt_pairs.cpp
  sources/label_table.cpp
  sources/labels_csv.cpp
  sources/rejections.cpp
  sources/table_layout.cpp
  synth/corpus.cpp
  synth/fonts.cpp
  synth/render.cpp
  synth/synth_source.cpp)
target_link_libraries(crnn_data
  PUBLIC crnn_text opencv_core opencv_imgproc opencv_imgcodecs spdlog::spdlog Threads::Threads
  PRIVATE ICU::uc Freetype::Freetype Fontconfig::Fontconfig ${RAQM_LIBRARY} crnn_warnings)
target_include_directories(crnn_data SYSTEM PRIVATE ${RAQM_INCLUDE_DIR})
