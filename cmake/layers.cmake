include(${CMAKE_CURRENT_LIST_DIR}/digest.cmake)

# precompile(TARGET HEADER...) parses these headers once, for the targets that name TARGET after REUSE_FROM.
function(precompile target)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp CONTENT "")
  add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  target_link_libraries(${target} PRIVATE dep::expected dep::fmt Threads::Threads)
  target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp ${ARGN})
endfunction()

precompile(common_headers)
precompile(json_headers <nlohmann/json.hpp>)
target_link_libraries(json_headers PRIVATE dep::json)

# layer(NAME [USES layer...] [LIBRARIES target...] [WITH_JSON]) builds the current folder as the library
# bellek_NAME. WITH_JSON is for the layers whose headers include nlohmann/json.hpp.
#
# A layer can include only its own headers and those of the layers that it uses, directly or not: each one
# exports an include folder that holds nothing but a link to itself.
function(layer name)
  cmake_parse_arguments(ARG "WITH_JSON" "" "USES;LIBRARIES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(bellek_${name} STATIC ${sources})
  # Most of a small file's time goes to templates that its neighbours instantiate too. So the files are compiled
  # as one, and their private names must differ.
  set_target_properties(bellek_${name} PROPERTIES UNITY_BUILD ${BELLEK_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  if(ARG_WITH_JSON)
    target_link_libraries(bellek_${name} PUBLIC dep::json)
    target_precompile_headers(bellek_${name} REUSE_FROM json_headers)
  else()
    target_precompile_headers(bellek_${name} REUSE_FROM common_headers)
  endif()

  set(exported ${PROJECT_BINARY_DIR}/layers/${name}/src)
  file(MAKE_DIRECTORY ${exported})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${exported}/${name} SYMBOLIC)
  target_include_directories(bellek_${name} PUBLIC ${exported})

  list(TRANSFORM ARG_USES PREPEND bellek_)
  target_link_libraries(bellek_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_LIBRARIES})
endfunction()

# embed(SOURCE FILE...) rebuilds SOURCE when a file that it names with EMBED_FILE changes.
# Files are relative to the project's root.
function(embed source)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  # A compiler cache cannot see what the assembler reads, so the contents go into a definition.
  digest_of(digest ${files})
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS
               EMBED_ROOT="${PROJECT_SOURCE_DIR}/" EMBED_DIGEST="${digest}")
endfunction()
