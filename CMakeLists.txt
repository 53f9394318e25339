cmake_minimum_required(VERSION 3.22)
project(bellek VERSION 0.1.0 LANGUAGES C CXX)

option(BELLEK_TESTS "Build the unit tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffunction-sections -fdata-sections)

include(cmake/dependencies.cmake)
include(cmake/grammars.cmake)
include(cmake/layers.cmake)
add_subdirectory(src)
include(cmake/install.cmake)

if(BELLEK_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
