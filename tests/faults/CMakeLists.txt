add_executable(install_tiny_model install_tiny_model.cpp)
target_include_directories(install_tiny_model PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
target_compile_options(install_tiny_model PRIVATE -O0)
target_link_libraries(install_tiny_model PRIVATE bellek_encoder dep::json GTest::gtest)
