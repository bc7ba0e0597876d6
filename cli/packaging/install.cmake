# What `cmake --install` and the .deb hold. outvote-host is installed where it is defined.
include(CMakePackageConfigHelpers)

set(packaging ${CMAKE_CURRENT_LIST_DIR})
set(generated ${PROJECT_BINARY_DIR}/packaging)

install(TARGETS outvote outvote_core outvote_voting outvote_transports)

# An installed header is a promise: these are docs/library.md's, and those that they include.
set(public_headers
    core/campaign/campaign.h core/campaign/crew.h core/campaign/poll.h core/campaign/repair.h
    core/campaign/roster.h core/execution/crew.h core/execution/poll.h core/execution/roster.h
    core/inputs/config.h core/inputs/inputs.h core/inputs/mutator.h core/inputs/parents.h
    core/inputs/omissions.h core/inputs/random.h
    core/model/answer.h core/model/answer_list.h core/model/budget.h core/model/bytes.h
    core/model/case.h core/model/cause.h core/model/error.h core/model/example.h
    core/model/finding.h core/model/generator.h core/model/implementation.h core/model/judge.h
    core/model/member.h core/model/progress.h core/model/record.h core/model/ruling.h
    core/model/run_info.h core/model/scorecard.h core/model/signature.h core/model/verdict.h
    core/store/database.h core/store/examples.h core/store/runs.h core/store/store.h
    core/triage/settings.h
    transports/config.h transports/launcher.h
    voting/judge.h voting/policy.h voting/scorecard.h)
foreach(header IN LISTS public_headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/outvote/${folder})
endforeach()

install(FILES transports/sdk/outvote.h transports/sdk/outvote_pipe.h TYPE INCLUDE)
install(DIRECTORY transports/sdk DESTINATION ${CMAKE_INSTALL_DATADIR}/outvote
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES ${packaging}/completion.bash
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME outvote)

install(CODE "set(program \"$<TARGET_FILE:outvote>\")
              set(version ${PROJECT_VERSION})
              set(page \"${generated}/outvote.1\")")
install(SCRIPT ${packaging}/man_page.cmake)
install(FILES ${generated}/outvote.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# The pkg-config modules that the static libraries need at link time.
set(link_modules "fmt sqlite3 libxxhash re2 libb2")
if(cpp_httplib_FOUND)
  string(APPEND link_modules " cpp-httplib")
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/outvote)
configure_package_config_file(
  ${packaging}/outvoteConfig.cmake.in ${generated}/outvoteConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(${generated}/outvoteConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${generated}/outvoteConfig.cmake ${generated}/outvoteConfigVersion.cmake
        DESTINATION ${package_folder})

# Relative to the file itself, since the prefix may be chosen as late as `cmake --install`.
file(RELATIVE_PATH includedir_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${packaging}/outvote.pc.in ${generated}/outvote.pc @ONLY)
install(FILES ${generated}/outvote.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The outvote authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs each generated input on every implementation of a specification and lets\nthem vote.")
set(CPACK_PACKAGING_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3 (>= 3.10)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "pkg-config, libfmt-dev, libsqlite3-dev, libxxhash-dev, libre2-dev, libb2-dev, libcpp-httplib-dev")
include(CPack)
