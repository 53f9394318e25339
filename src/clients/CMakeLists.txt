layer(clients USES util git LIBRARIES dep::json dep::rapidjson dep::toml)

# Each folder of plugin/skills/ is built in; skills.cpp includes the list.
file(GLOB skills CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/plugin/skills/*/SKILL.md)
embed(skills.cpp ${skills})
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
set_property(SOURCE skills.cpp APPEND PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
