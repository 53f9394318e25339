layer(cli USES hooks mcp report WITH_JSON LIBRARIES dep::cli11)
target_compile_definitions(bellek_cli PRIVATE BELLEK_VERSION="${PROJECT_VERSION}")
# Parsing arguments takes no time, and compiling CLI11 with optimisation takes a great deal.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
