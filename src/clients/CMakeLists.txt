layer(clients USES util git LIBRARIES dep::json dep::rapidjson dep::toml)

# Each client is a folder, whose namespace of the same name defines client(). client.cpp includes the list.
set(clients claude codex gemini)
set(declarations "")
set(objects "")
foreach(client ${clients})
  string(APPEND declarations "namespace ${client} { const Client& client(); }\n")
  string(APPEND objects "&${client}::client(), ")
endforeach()
file(CONFIGURE OUTPUT client_list.inc CONTENT "${declarations}auto make_clients() { return std::array{${objects}}; }\n")
file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
target_sources(bellek_clients PRIVATE ${parts})
target_include_directories(bellek_clients PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Each folder of plugin/skills/ is built in; setup_plan.cpp includes the list.
file(GLOB skills CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/plugin/skills/*/SKILL.md)
embed(shared/setup_plan.cpp ${skills})
set(files "")
set(entries "")
foreach(skill ${skills})
  string(REGEX REPLACE "^plugin/skills/(.*)/SKILL.md$" "\\1" name ${skill})
  string(MAKE_C_IDENTIFIER ${name}_skill function)
  string(APPEND files "EMBED_FILE(${function}, \"${skill}\")\n")
  string(APPEND entries "    Skill{\"${name}\", ${function}},\n")
endforeach()
file(CONFIGURE OUTPUT skill_list.inc
     CONTENT "// NOLINTBEGIN\n${files}constexpr std::array k_skills{\n${entries}};\n// NOLINTEND\n")
