# Caches hold redacted text, so a change to the detector of secrets must outdate them all. A digest of its
# source files goes into the key of every cache.
file(GLOB detector CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/map/secret* ${PROJECT_SOURCE_DIR}/src/store/secret*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${detector})
set(digests "")
foreach(file ${detector})
  file(MD5 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(MD5 salt ${digests})
set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/util/cache_file.cpp TARGET_DIRECTORY bellek_util
             APPEND PROPERTY COMPILE_DEFINITIONS CACHE_SALT="${salt}")
