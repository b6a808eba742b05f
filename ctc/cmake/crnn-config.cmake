# Gives crnn::crnn, the reading library, and crnn::ctc, the loss: whichever are installed.
include(${CMAKE_CURRENT_LIST_DIR}/crnn-library.cmake OPTIONAL)
include(${CMAKE_CURRENT_LIST_DIR}/crnn-ctc.cmake OPTIONAL)
