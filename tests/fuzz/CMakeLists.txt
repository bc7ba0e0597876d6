# The libFuzzer targets of `./dev fuzz`. They compile only the sources that they need.
if(NOT OUTVOTE_SANITIZE MATCHES fuzzer)
  return()
endif()

pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
# Clang finds deprecated calls inside the headers of GCC 12's library.
add_compile_options(-O1 -Wno-deprecated-declarations)

# fuzz_sources(VARIABLE PATTERN...)
function(fuzz_sources variable)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

fuzz_sources(model core/model/answer.cpp core/model/bytes.cpp core/model/case.cpp
             core/model/files.cpp core/model/nearest.cpp)
add_library(fuzz_model STATIC ${model})
target_include_directories(fuzz_model PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_model PUBLIC fmt::fmt PkgConfig::xxhash)
add_custom_target(fuzzers)

# fuzzer(NAME PATTERN...): the program fuzz_NAME, from NAME.cpp and the project's matching sources.
function(fuzzer name)
  fuzz_sources(sources ${ARGN})
  add_executable(fuzz_${name} ${name}.cpp ${sources})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_model)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

fuzzer(frames transports/framing/*.cpp transports/failures.cpp)
fuzzer(abnf core/inputs/abnf/*.cpp)
outvote_embed(fuzz_abnf ${PROJECT_SOURCE_DIR}/core/inputs/abnf/core.abnf)
fuzzer(shapes core/inputs/shapes/*.cpp core/model/syntax.cpp)
fuzzer(json core/json/*.cpp voting/compare/json_canonical.cpp voting/compare/json_paths.cpp
       voting/compare/toml_tags.cpp)
fuzzer(sequence core/model/case.cpp)
