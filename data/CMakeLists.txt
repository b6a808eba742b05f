# Apart from the rest, so that model/ can use it without OpenCV.
add_library(crnn_text STATIC
  io/file.cpp
  text/bidi.cpp
  text/charset.cpp
  text/edits.cpp
  text/metrics.cpp
  text/presets.cpp
  text/text_file.cpp
  text/text_settings.cpp
  text/unicode.cpp)
target_include_directories(crnn_text PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(crnn_text PUBLIC fmt::fmt PRIVATE ICU::uc ICU::data crnn_warnings)

add_library(crnn_data STATIC
  batching/image_batch.cpp
  batching/sampler.cpp
  batching/training_batch.cpp
  image/augment.cpp
  image/bicubic.cpp
  image/cut_line.cpp
  image/decode.cpp
  image/header.cpp
  image/scale.cpp
  io/folders.cpp
  sources/checks.cpp
  sources/discover.cpp
  sources/file_source.cpp
  sources/json_row.cpp
  sources/label_row.cpp
  sources/layouts/alto.cpp
  sources/layouts/file_name.cpp
  sources/layouts/json.cpp
  sources/layouts/list.cpp
  sources/layouts/lmdb.cpp
  sources/layouts/page.cpp
  sources/layouts/pairs.cpp
  sources/layouts/predictions.cpp
  sources/layouts/table.cpp
  sources/listing.cpp
  sources/pages/page_samples.cpp
  sources/pages/xml_file.cpp
  sources/rejections.cpp
  sources/row_samples.cpp
  sources/table/columns.cpp
  sources/table/csv_record.cpp
  sources/table/label_table.cpp
  synth/corpus.cpp
  synth/damage.cpp
  synth/fonts.cpp
  synth/render.cpp
  synth/synth_source.cpp
  text/look_alikes.cpp)
target_link_libraries(crnn_data
  PUBLIC crnn_text crnn::opencv_core crnn::opencv_imgproc crnn::opencv_imgcodecs
         spdlog::spdlog Threads::Threads
  PRIVATE ICU::uc ICU::i18n Freetype::Freetype Fontconfig::Fontconfig crnn::raqm
          crnn::lmdb TIFF::TIFF crnn::tiffxx
          nlohmann_json::nlohmann_json pugixml::pugixml crnn_warnings)
