# From the bottom up; docs/architecture.md describes each layer.
foreach(layer util git store search encoder clients state recall app hooks cli)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
    add_subdirectory(${layer})
  endif()
endforeach()
