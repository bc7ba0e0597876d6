find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# outvote_tests(FOLDER LIBRARY...): the program FOLDER_tests, made of every *_test.cpp below the
# current folder. Tests are not optimised, which halves their build time.
function(outvote_tests folder)
  add_executable(${folder}_tests)
  if(OUTVOTE_SANITIZE STREQUAL thread)
    # Only the campaign, triage and the transports are worth this costly build.
    set(skipped EXCLUDE "^(inputs|model|secrets|store|timing)/")
  endif()
  outvote_sources(${folder}_tests *_test.cpp ${skipped})
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} outvote::core fmt::fmt rapidcheck
                                                GTest::gmock GTest::gtest_main)
  gtest_discover_tests(
    ${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES TIMEOUT 120 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
