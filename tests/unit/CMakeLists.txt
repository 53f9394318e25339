precompile(test_headers <gmock/gmock.h>)
target_link_libraries(test_headers PRIVATE GTest::gmock)
target_compile_options(test_headers PRIVATE -O0)

add_custom_target(unit_tests)

# One program for each layer, from the folder of the same name.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(layer ${folders})
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(NOT sources OR NOT TARGET bellek_${layer})
    continue()
  endif()
  add_executable(${layer}_test ${sources})
  target_include_directories(${layer}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${layer}_test PRIVATE TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
  target_compile_options(${layer}_test PRIVATE -O0) # halves the compile time; the layers stay optimised
  target_precompile_headers(${layer}_test REUSE_FROM test_headers)
  target_link_libraries(${layer}_test PRIVATE bellek_${layer} dep::json GTest::gmock GTest::gtest_main)
  add_dependencies(unit_tests ${layer}_test)
  gtest_discover_tests(${layer}_test TEST_PREFIX ${layer}. DISCOVERY_MODE PRE_TEST)
endforeach()
target_link_libraries(util_test PRIVATE dep::sqlite) # to act as another program, and to provoke a race
