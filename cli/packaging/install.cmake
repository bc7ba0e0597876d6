# What `cmake --install` and the .deb hold. outvote-host is installed where it is defined.
include(CMakePackageConfigHelpers)

set(packaging ${CMAKE_CURRENT_LIST_DIR})
set(generated ${PROJECT_BINARY_DIR}/packaging)

install(TARGETS outvote outvote_oracle outvote_reports outvote_transports outvote_voting outvote_core)

# install_headers(PATH...): each goes to the same path below include/outvote.
function(install_headers)
  foreach(header IN LISTS ARGN)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/outvote/${folder})
  endforeach()
endfunction()

# An installed header is a promise. These are the interface, and the value types that it names.
install(DIRECTORY oracle/include/outvote TYPE INCLUDE)
set(value_types answer answer_list bytes case core_record error evidence example finding gate
    generator implementation judge listing member progress record register ruling run_info
    scorecard signature topic verdict)
list(TRANSFORM value_types REPLACE ".+" "core/model/\\0.h")
install_headers(${value_types})

install(FILES transports/sdk/outvote.h transports/sdk/outvote_pipe.h TYPE INCLUDE)
install(DIRECTORY transports/sdk DESTINATION ${CMAKE_INSTALL_DATADIR}/outvote
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
file(GLOB panel_pages RELATIVE ${PROJECT_SOURCE_DIR} fixtures/*/README.md)
foreach(page IN LISTS panel_pages)
  install(FILES ${page} TYPE DOC RENAME ${page})
endforeach()
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES ${packaging}/completion.bash
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME outvote)

install(CODE "set(program \"$<TARGET_FILE:outvote>\")
              set(version ${PROJECT_VERSION})
              set(page \"${generated}/outvote.1\")")
install(SCRIPT ${packaging}/man_page.cmake)
install(FILES ${generated}/outvote.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# The pkg-config modules that the static libraries need at link time.
set(link_modules "fmt sqlite3 libxxhash re2 libutf8proc libb2 openssl zlib")
if(cpp_httplib_FOUND)
  string(APPEND link_modules " cpp-httplib")
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/outvote)
configure_package_config_file(
  ${packaging}/outvoteConfig.cmake.in ${generated}/outvoteConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
# Every release keeps what the earlier ones offered, so it satisfies a request for any of them.
write_basic_package_version_file(${generated}/outvoteConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)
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
    "pkg-config, libfmt-dev, libsqlite3-dev, libxxhash-dev, libre2-dev, libutf8proc-dev, libb2-dev, libcpp-httplib-dev")
include(CPack)
