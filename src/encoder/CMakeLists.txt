layer(encoder USES util LIBRARIES dep::json dep::utf8proc)

# kernels(NAME [DEFINITION...]) compiles simd/kernels.cpp for one instruction set, as k_NAME_kernels.
# No -m flag is passed: the file switches instructions on for its own functions alone, so an inline
# function that it shares with the rest of the program stays fit for every processor.
function(kernels name)
  add_library(bellek_kernels_${name} OBJECT simd/kernels.cpp)
  target_compile_definitions(bellek_kernels_${name} PRIVATE
                             KERNELS=k_${name}_kernels TARGET=${name} HWY_COMPILE_ONLY_STATIC ${ARGN})
  target_include_directories(bellek_kernels_${name} PRIVATE
                             $<TARGET_PROPERTY:bellek_encoder,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_options(bellek_kernels_${name} PRIVATE -O2) # a model is too slow without, in any build
  target_link_libraries(bellek_kernels_${name} PRIVATE dep::highway)
  target_sources(bellek_encoder PRIVATE $<TARGET_OBJECTS:bellek_kernels_${name}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
  kernels(ssse3 HWY_BASELINE_TARGETS=HWY_SSSE3)
  kernels(avx2 HWY_BASELINE_TARGETS=HWY_AVX2)
  kernels(avx512 HWY_BASELINE_TARGETS=HWY_AVX3 KERNELS_USE_VNNI)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  kernels(neon)
  # Under GCC, Highway marks its NEON functions +crypto, and std::array could not construct its
  # vectors without the same. A compiler never picks those instructions by itself.
  target_compile_options(bellek_kernels_neon PRIVATE $<$<CXX_COMPILER_ID:GNU>:-march=armv8-a+crypto>)
  # The intrinsics need the flag. The tests on a Cortex-A72 show that no shared function takes it up.
  kernels(dotprod KERNELS_USE_DOT_PRODUCT)
  target_compile_options(bellek_kernels_dotprod PRIVATE -march=armv8.2-a+crypto+dotprod)
else()
  message(FATAL_ERROR "The encoder has kernels for x86-64 and aarch64, not for ${CMAKE_SYSTEM_PROCESSOR}")
endif()
