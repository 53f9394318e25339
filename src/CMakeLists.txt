# From the bottom up; docs/architecture.md describes each layer.
foreach(layer util git store search encoder code clients state workspace recall learning steering
              conversations map session health commands hooks mcp report cli)
  add_subdirectory(${layer})
endforeach()

add_executable(bellek main.cpp)
target_link_libraries(bellek PRIVATE bellek_cli)
set_target_properties(bellek PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(APPLE)
  target_link_options(bellek PRIVATE LINKER:-dead_strip)
else()
  # Loading libstdc++ would add about half a millisecond to every prompt.
  target_link_options(bellek PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()
