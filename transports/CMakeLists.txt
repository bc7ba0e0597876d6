find_package(Boost 1.81 REQUIRED CONFIG)

# Its defines change the layout of its structs, so a bare -lcpp-httplib is not enough.
if(NOT httplib_DIR)
  pkg_check_modules(cpp_httplib QUIET IMPORTED_TARGET GLOBAL cpp-httplib)
endif()
if(cpp_httplib_FOUND)
  add_library(outvote_httplib ALIAS PkgConfig::cpp_httplib)
else()
  find_package(httplib REQUIRED CONFIG GLOBAL)
  add_library(outvote_httplib ALIAS httplib::httplib)
endif()

# OpenSSL before 3.2 has no Blake2b with a 256-bit digest.
pkg_check_modules(b2 REQUIRED IMPORTED_TARGET libb2)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)

outvote_library(transports EXCLUDE "^(ffi/host|sdk)/")
target_link_libraries(
  outvote_transports
  PUBLIC outvote::core
  PRIVATE Boost::headers outvote_httplib nlohmann_json::nlohmann_json PkgConfig::re2 PkgConfig::b2
          OpenSSL::SSL ZLIB::ZLIB Threads::Threads)

# Later releases would hold a large body back for a second, until the server has asked for it.
target_compile_definitions(outvote_transports PRIVATE CPPHTTPLIB_EXPECT_100_THRESHOLD=0)
# httplib has no hook for wrapping its stream.
set_source_files_properties(http/reply_stream.cpp PROPERTIES COMPILE_OPTIONS -fno-access-control)

# A sanitizer in the host would turn a library's crash into an exit of its own.
add_executable(outvote-host ffi/host/main.cpp ffi/host/coverage.cpp)
target_include_directories(outvote-host PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(outvote-host PRIVATE -fno-sanitize=all -fno-exceptions)
target_link_options(outvote-host PRIVATE -fno-sanitize=all LINKER:--as-needed)
# An instrumented library finds its SanitizerCoverage callbacks in the host.
target_link_options(outvote-host PRIVATE LINKER:--export-dynamic-symbol=__sanitizer_cov_*
                    LINKER:--export-dynamic-symbol=__sancov_lowest_stack)
target_link_libraries(outvote-host PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(outvote_transports outvote-host)
install(TARGETS outvote-host DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/outvote)
set_property(
  SOURCE ffi/ffi.cpp APPEND
  PROPERTY COMPILE_DEFINITIONS OUTVOTE_HOST_FOLDER="${CMAKE_INSTALL_FULL_LIBEXECDIR}/outvote")
