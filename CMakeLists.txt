cmake_minimum_required(VERSION 3.22)
project(bellek VERSION 0.1.0 LANGUAGES C CXX)

option(BELLEK_TESTS "Build the unit tests" ON)
option(BELLEK_UNITY "Compile the files of each layer together, which halves a first build" ON)
option(BELLEK_SANITIZE "Build with assertions, AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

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
  # ccache needs both settings to cache a file that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffunction-sections -fdata-sections)

if(BELLEK_SANITIZE)
  # Without optimisation it compiles in half the time. The generated C parsers stay as they are.
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fno-sanitize-recover=all")
endif()

include(cmake/dependencies.cmake)
include(cmake/grammars.cmake)
include(cmake/layers.cmake)
add_subdirectory(src)
link_source_digest(bellek)
include(cmake/install.cmake)

if(BELLEK_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
  add_subdirectory(tools)
  foreach(folder unit fuzz faults)
    add_subdirectory(tests/${folder})
  endforeach()
endif()
