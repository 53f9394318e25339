add_custom_target(tools)

# tool(NAME LIBRARY...) builds NAME.cpp as build/NAME.
function(tool name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(tools ${name})
endfunction()

tool(find_secrets bellek_store)
tool(count_everyday_words bellek_search dep::json)
tool(cap_with_shares bellek_conversations dep::json)
