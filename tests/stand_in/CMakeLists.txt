add_library(stand_in OBJECT device.cpp lstm.cpp operators.cpp replacements.cpp)
target_link_libraries(stand_in PUBLIC crnn_train crnn_torch_backend crnn::ctc_torch crnn_warnings)
target_compile_options(stand_in PRIVATE -O0)

# The real program, which finds the stand-in where it would find a card.
add_executable(crnn_stand_in ${PROJECT_SOURCE_DIR}/app/cli/main.cpp)
target_link_libraries(crnn_stand_in PRIVATE stand_in crnn_torch_app)

crnn_add_test(stand_in_test step_test.cpp)
target_link_libraries(stand_in_test PRIVATE stand_in)
