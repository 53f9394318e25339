# digest_of(VARIABLE FILE...) sets VARIABLE to a digest of the files' contents.
function(digest_of variable)
  set(digests "")
  foreach(file ${ARGN})
    file(MD5 ${file} digest)
    string(APPEND digests ${digest})
  endforeach()
  string(MD5 digest "${digests}")
  set(${variable} ${digest} PARENT_SCOPE)
endfunction()

# link_source_digest(PROGRAM) gives a program the util::source_digest() that is part of every cache's key.
# The digest is taken while building, so an edit costs one more tiny object and no new configuration.
function(link_source_digest program)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS src/*.cpp src/*.hpp data/* cmake/grammars.lock)
  set(output ${PROJECT_BINARY_DIR}/source_digest.cpp)
  file(CONFIGURE OUTPUT ${output}.inputs CONTENT "${files}")
  add_custom_command(OUTPUT ${output} DEPENDS ${files} ${output}.inputs
                     COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  add_library(source_digest OBJECT ${output})
  target_link_libraries(${program} PRIVATE source_digest)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${OUTPUT}.inputs files)
  digest_of(digest ${files})
  file(WRITE ${OUTPUT} "namespace bellek::util {\nconst char* source_digest() { return \"build-${digest}\"; }\n}\n")
endif()
