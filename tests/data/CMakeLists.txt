target_sources(unit_test PRIVATE image_test.cpp label_table_test.cpp sources_test.cpp text_test.cpp)
