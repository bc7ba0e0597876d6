# outvote_sources(TARGET PATTERN [EXCLUDE REGEX]): gives TARGET the matching files below the
# current folder.
#
# Most of a file's compile time goes to headers that its neighbours parse too, so the files of one
# folder are compiled as one unit. A file that was edited since the first build is compiled by
# itself, so that the next edit takes seconds. With OUTVOTE_UNITY_BUILD off, every file is.
function(outvote_sources target pattern)
  cmake_parse_arguments(arg "" "EXCLUDE" "" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${pattern})
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${OUTVOTE_UNITY_BUILD}
                                             UNITY_BUILD_MODE GROUP)

  set(first_build ${CMAKE_CURRENT_BINARY_DIR}/first_build)
  set(edited "")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${target}/${folder}" unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
    if(NOT ${first_build} IS_NEWER_THAN ${CMAKE_CURRENT_SOURCE_DIR}/${source})
      list(APPEND edited ${source})
    endif()
  endforeach()
  # So many changed files come from a merge or a checkout, and are quicker to build together.
  list(LENGTH edited count)
  if(count GREATER 12 OR NOT EXISTS ${first_build})
    file(TOUCH ${first_build})
  elseif(edited)
    set_source_files_properties(${edited} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
endfunction()

# outvote_library(NAME [EXCLUDE REGEX]): the static library outvote::NAME, made of every .cpp
# file below the current folder.
function(outvote_library name)
  add_library(outvote_${name} STATIC)
  outvote_sources(outvote_${name} *.cpp ${ARGN})
  add_library(outvote::${name} ALIAS outvote_${name})
  target_include_directories(outvote_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(outvote_${name} PUBLIC cxx_std_20)
  target_link_libraries(outvote_${name} PRIVATE fmt::fmt)
endfunction()

# outvote_embed(TARGET FILE...): compiles files into TARGET. For dir/schema.sql, code declares
#   namespace outvote::embedded { extern const std::string_view schema_sql; }
function(outvote_embed target)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} symbol)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} hex HEX)
    file(SIZE ${file} size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.cpp)
    file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <string_view>
namespace outvote::embedded {
extern const std::string_view @symbol@;
const std::string_view @symbol@{"@escaped@", @size@};
}
]])
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP embedded)
  endforeach()
endfunction()
