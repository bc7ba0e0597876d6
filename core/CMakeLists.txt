find_package(Boost 1.81 REQUIRED CONFIG)
find_package(SQLite3 REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

outvote_library(core)
target_link_libraries(outvote_core PRIVATE SQLite::SQLite3 PkgConfig::xxhash PkgConfig::re2 Threads::Threads
                                           PkgConfig::utf8proc Boost::headers
                                           $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
outvote_embed(outvote_core store/schema.sql store/upgrade_to_2.sql store/upgrade_to_3.sql
              store/upgrade_to_4.sql store/upgrade_to_5.sql store/queries.sql inputs/abnf/core.abnf)
