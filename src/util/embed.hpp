#pragma once

#include <string_view>

// EMBED_FILE(name, "data/file") defines `std::string_view name()`, the bytes of that file, aligned
// to 64. The assembler reads the file, so megabytes cost no compile time and, until they are
// touched, no start-up time. Use it at namespace scope, and list the file with embed() in CMake.

#ifdef __APPLE__
#define EMBED_SECTION ".const_data\n"
#define EMBED_SECTION_END ".text\n"
#else
#define EMBED_SECTION ".pushsection .rodata\n"
#define EMBED_SECTION_END ".popsection\n"
#endif

// The labels are hidden so that they are addressed directly: through aarch64's offset table, all the
// local labels of a section read as one.
#define EMBED_LABEL extern "C" __attribute__((visibility("hidden"))) const char

// clang-format off
#define EMBED_FILE(name, path)                                                      \
  __asm__(EMBED_SECTION ".balign 64\n"                                              \
          "embedded_" #name ":\n.incbin \"" EMBED_ROOT path "\"\n"                  \
          "embedded_" #name "_end:\n.byte 0\n" EMBED_SECTION_END                    \
          "/* " EMBED_DIGEST " */\n");                                              \
  EMBED_LABEL k_##name##_start[] __asm__("embedded_" #name);                        \
  EMBED_LABEL k_##name##_end[] __asm__("embedded_" #name "_end");                   \
  namespace { std::string_view name() { return {k_##name##_start, k_##name##_end}; } }
// clang-format on
