layer(clients USES util LIBRARIES dep::json dep::rapidjson dep::toml)
embed(skills.cpp skills/consult/SKILL.md skills/curate/SKILL.md skills/drain/SKILL.md)
