# Every prompt starts the binary, and each shared library is paid for at every start,
# so archives are preferred wherever the system has them.
find_package(Threads REQUIRED)

# notice(NAME GLOB...) has the first file that matches installed as NAME's licence.
function(notice name)
  foreach(glob ${ARGN})
    file(GLOB found LIST_DIRECTORIES false ${glob})
    if(found)
      list(GET found 0 file)
      set_property(GLOBAL APPEND PROPERTY BELLEK_NOTICES ${name}=${file})
      return()
    endif()
  endforeach()
endfunction()

# Debian's notices only refer to these two.
notice(Apache-2.0 /usr/share/common-licenses/Apache-2.0)
notice(CC0-1.0 /usr/share/common-licenses/CC0-1.0)

# dependency(NAME DEBIAN_PACKAGE HEADER [LIBRARY]) defines the target dep::NAME.
function(dependency name package header)
  find_path(${name}_INCLUDE ${header} REQUIRED)
  # Homebrew keeps a library's licence in the folder that holds its include folder.
  file(REAL_PATH ${${name}_INCLUDE}/${header} real_header)
  string(REGEX REPLACE "/include/.*" "" prefix ${real_header})
  notice(${name} /usr/share/doc/${package}/copyright ${prefix}/LICEN[CS]E* ${prefix}/COPYING*)
  add_library(dep::${name} INTERFACE IMPORTED)
  target_include_directories(dep::${name} SYSTEM INTERFACE ${${name}_INCLUDE})
  if(ARGN)
    find_library(${name}_LIBRARY NAMES lib${ARGN}.a ${ARGN} REQUIRED)
    target_link_libraries(dep::${name} INTERFACE ${${name}_LIBRARY})
  endif()
endfunction()

dependency(cli11 libcli11-dev CLI/CLI.hpp)
dependency(cmark libcmark-gfm-dev cmark-gfm.h cmark-gfm)
dependency(expected libexpected-dev tl/expected.hpp)
dependency(fmt libfmt-dev fmt/format.h)
dependency(highway libhwy-dev hwy/highway.h)
dependency(json nlohmann-json3-dev nlohmann/json.hpp)
dependency(md libmd-dev sha2.h md)
dependency(pcre2 libpcre2-dev pcre2.h pcre2-8)
dependency(rapidjson rapidjson-dev rapidjson/document.h)
dependency(sqlite libsqlite3-dev sqlite3.h sqlite3)
dependency(stemmer libstemmer-dev libstemmer.h stemmer)
dependency(toml libtomlplusplus-dev toml++/toml.h)
dependency(utf8proc libutf8proc-dev utf8proc.h utf8proc)
dependency(xxhash libxxhash-dev xxhash.h xxhash)
dependency(yaml libyaml-cpp-dev yaml-cpp/yaml.h yaml-cpp)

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
