find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

outvote_library(oracle)
target_include_directories(outvote_oracle PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(outvote_oracle PUBLIC outvote::transports outvote::voting outvote::reports
                                            outvote::core)
# Compiled in, so that programs which link the installed libraries need no further package.
target_include_directories(outvote_oracle SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
outvote_embed(outvote_oracle replay/reproduce.py.in replay/reproduce_presets.py.in)
