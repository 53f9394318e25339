# Every prompt starts the binary, and each shared library is paid for at every start,
# so archives are preferred wherever the system has them.
find_package(Threads REQUIRED)

# dependency(NAME HEADER [LIBRARY]) defines the target dep::NAME.
function(dependency name header)
  find_path(${name}_INCLUDE ${header} REQUIRED)
  add_library(dep::${name} INTERFACE IMPORTED)
  target_include_directories(dep::${name} SYSTEM INTERFACE ${${name}_INCLUDE})
  if(ARGN)
    find_library(${name}_LIBRARY NAMES lib${ARGN}.a ${ARGN} REQUIRED)
    target_link_libraries(dep::${name} INTERFACE ${${name}_LIBRARY})
  endif()
endfunction()

dependency(cli11 CLI/CLI.hpp)
dependency(cmark cmark-gfm.h cmark-gfm)
dependency(expected tl/expected.hpp)
dependency(fmt fmt/format.h)
dependency(highway hwy/highway.h)
dependency(json nlohmann/json.hpp)
dependency(md sha2.h md)
dependency(pcre2 pcre2.h pcre2-8)
dependency(rapidjson rapidjson/document.h)
dependency(sqlite sqlite3.h sqlite3)
dependency(stemmer libstemmer.h stemmer)
dependency(toml toml++/toml.h)
dependency(utf8proc utf8proc.h utf8proc)
dependency(xxhash xxhash.h xxhash)
dependency(yaml yaml-cpp/yaml.h yaml-cpp)

target_compile_definitions(dep::pcre2 INTERFACE PCRE2_CODE_UNIT_WIDTH=8)
target_link_libraries(dep::sqlite INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

# In header mode fmt takes two thirds of a small file's compile time, so where we know its
# instances they are compiled once.
file(STRINGS ${fmt_INCLUDE}/fmt/core.h fmt_9 REGEX "define FMT_VERSION 9....$")
if(fmt_9)
  add_library(fmt_instances STATIC ${CMAKE_CURRENT_LIST_DIR}/fmt_instances.cpp)
  target_include_directories(fmt_instances SYSTEM PRIVATE ${fmt_INCLUDE})
  target_link_libraries(dep::fmt INTERFACE fmt_instances)
else()
  target_compile_definitions(dep::fmt INTERFACE FMT_HEADER_ONLY)
endif()
