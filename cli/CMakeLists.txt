find_package(CLI11 REQUIRED)

add_executable(outvote)
outvote_sources(outvote *.cpp)
target_link_libraries(outvote PRIVATE outvote::oracle CLI11::CLI11 fmt::fmt)
outvote_embed(outvote starter/outvote.toml starter/adapter.py starter/seeds.txt starter/welcome.txt
              ${PROJECT_SOURCE_DIR}/transports/sdk/outvote.py)
# Nothing in it is hot, and CLI11 takes long to optimise.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0
                            COMPILE_DEFINITIONS OUTVOTE_VERSION="${PROJECT_VERSION}")
