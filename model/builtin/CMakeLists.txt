target_sources(crnn_model PRIVATE builtin_models.cpp)
target_link_libraries(crnn_model PRIVATE OpenSSL::Crypto)
