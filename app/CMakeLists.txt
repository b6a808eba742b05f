add_subdirectory(runtime/mpi)

# The files that see LibTorch. Their headers do not, which keeps the rest quick to compile.
add_library(crnn_engine STATIC
  doctor/architectures.cpp
  doctor/diagnosis.cpp
  doctor/facts.cpp
  doctor/self_test.cpp
  predict/recognizer.cpp
  runtime/compute.cpp
  runtime/transfer.cpp
  train/learner.cpp
  train/optimizer.cpp)
target_link_libraries(crnn_engine PUBLIC crnn_data crnn_decode crnn_model
  PRIVATE ${CMAKE_DL_LIBS} crnn_network crnn::ctc_torch crnn_warnings)
if(CRNN_CUDA)
  target_compile_definitions(crnn_engine PRIVATE CRNN_CUDA)
  get_target_property(architectures crnn_ctc_cuda CUDA_ARCHITECTURES)
  list(JOIN architectures "," architectures)
  set_source_files_properties(doctor/facts.cpp PROPERTIES
    COMPILE_DEFINITIONS CRNN_CUDA_ARCHITECTURES="${architectures}")
endif()

add_library(crnn_app STATIC
  check/batch_picture.cpp
  check/checked_data.cpp
  check/findings.cpp
  check/report.cpp
  command_line.cpp
  commands/check.cpp
  commands/doctor.cpp
  commands/eval.cpp
  commands/export.cpp
  commands/info.cpp
  commands/lm.cpp
  commands/predict.cpp
  commands/synth.cpp
  commands/train.cpp
  completion.cpp
  config/easyocr_config.cpp
  config/easyocr_options.cpp
  config/load.cpp
  config/read_native.cpp
  config/write_native.cpp
  config/yaml_text.cpp
  predict/arpa.cpp
  predict/checkpoint_facts.cpp
  predict/decoding.cpp
  predict/evaluate.cpp
  predict/input_paths.cpp
  predict/open_model.cpp
  predict/records.cpp
  report/chart.cpp
  report/report.cpp
  runtime/installation.cpp
  runtime/log.cpp
  runtime/ranks.cpp
  runtime/stop_signal.cpp
  train/easyocr_files.cpp
  train/messages.cpp
  train/model_choice.cpp
  train/new_characters.cpp
  train/progress_display.cpp
  train/recipe.cpp
  train/run.cpp
  train/run_data.cpp
  train/run_folder.cpp
  train/run_state.cpp
  train/schedule.cpp
  train/starting_weights.cpp
  train/trainer.cpp)
target_compile_definitions(crnn_app PRIVATE CRNN_VERSION="${PROJECT_VERSION}")
# None of this code is hot, and its header-only libraries compile in half the time.
target_compile_options(crnn_app PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(crnn_app PUBLIC crnn_engine
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp
          OpenSSL::Crypto ${CMAKE_DL_LIBS} crnn_warnings)
if(indicators_FOUND)
  target_link_libraries(crnn_app PRIVATE indicators::indicators)
  set_source_files_properties(train/progress_display.cpp PROPERTIES
    COMPILE_DEFINITIONS CRNN_INDICATORS)
endif()

add_executable(crnn main.cpp)
target_link_libraries(crnn PRIVATE crnn_app torch crnn_warnings)
