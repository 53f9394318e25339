add_library(fuzz_targets STATIC targets.cpp client_targets.cpp store_targets.cpp model_targets.cpp)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
target_compile_definitions(fuzz_targets PRIVATE SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(fuzz_targets PRIVATE -O0)
target_link_libraries(fuzz_targets PUBLIC bellek_mcp GTest::gtest PRIVATE dep::json dep::toml)

add_executable(fuzz_test seeded_test.cpp)
target_link_libraries(fuzz_test PRIVATE fuzz_targets GTest::gtest_main)
add_dependencies(unit_tests fuzz_test)
gtest_discover_tests(fuzz_test TEST_PREFIX fuzz. DISCOVERY_MODE PRE_TEST)

# Only clang can link it; `./dev stress fuzz` does.
add_executable(fuzzer EXCLUDE_FROM_ALL libfuzzer.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
