cmake_minimum_required(VERSION 3.25)
project(outvote VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "N-way majority-vote conformance oracle")

option(OUTVOTE_TESTS "Build the tests" OFF)
option(OUTVOTE_UNITY_BUILD "Compile the files of a folder as one unit" ON)
set(OUTVOTE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# -Wrestrict misfires on std::string in g++ 12, and -Wsubobject-linkage takes the files of a unity
# build for headers.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict;-Wno-subobject-linkage>")
if(OUTVOTE_SANITIZE)
  # With sanitizers, -Og compiles as quickly as -O0 and gives half the code. A position-independent
  # program would relocate all of UBSan's tables at each start, and the tests start it very often.
  set(CMAKE_CXX_FLAGS_RELEASE "-Og -g1 -D_GLIBCXX_ASSERTIONS")
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -no-pie")
  add_compile_options(-fsanitize=${OUTVOTE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${OUTVOTE_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

include(core/functions.cmake)
add_subdirectory(core)
add_subdirectory(transports)
add_subdirectory(voting)
add_subdirectory(reports)
add_subdirectory(oracle)
add_subdirectory(cli)
include(cli/packaging/install.cmake)

if(OUTVOTE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
