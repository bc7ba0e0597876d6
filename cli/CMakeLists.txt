find_package(CLI11 REQUIRED)

add_executable(outvote)
outvote_sources(outvote *.cpp)
target_link_libraries(outvote PRIVATE outvote::oracle CLI11::CLI11 fmt::fmt)
outvote_embed(outvote starter/outvote.toml starter/adapter.py starter/seeds.txt starter/welcome.txt
              ${PROJECT_SOURCE_DIR}/transports/sdk/outvote.py)
# CLI11 takes long to optimise. But the linker keeps this folder's copies of the standard library's
# templates, and with -O0 every string and vector in the program would be slow.
if(NOT OUTVOTE_SANITIZE)
  target_compile_options(outvote PRIVATE -O1)
endif()
target_compile_definitions(outvote PRIVATE OUTVOTE_VERSION="${PROJECT_VERSION}")
