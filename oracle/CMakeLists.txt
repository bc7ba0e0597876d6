find_package(tomlplusplus REQUIRED)

outvote_library(oracle)
target_include_directories(outvote_oracle PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(outvote_oracle PUBLIC outvote::transports outvote::voting outvote::reports
                                            outvote::core
                                     PRIVATE tomlplusplus::tomlplusplus)
outvote_embed(outvote_oracle replay/reproduce.py.in replay/reproduce_presets.py.in)
