layer(code USES util LIBRARIES dep::toml dep::tree_sitter)
file(GLOB language_files CONFIGURE_DEPENDS languages/*.cpp)
file(GLOB modules CONFIGURE_DEPENDS modules/*.cpp)
target_sources(bellek_code PRIVATE ${language_files} ${modules})

# languages/NAME.cpp defines describe_NAME, so adding the file is all that it takes to register it.
list(TRANSFORM language_files REPLACE ".*/(.*)\\.cpp" "EACH(\\1)" OUTPUT_VARIABLE languages)
list(JOIN languages " " languages)
target_compile_definitions(bellek_code PRIVATE "BELLEK_LANGUAGES=${languages}")
