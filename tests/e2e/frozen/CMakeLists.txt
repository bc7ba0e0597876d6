# A project of the time of release 0.1. test_install.py builds it against the installed package.
cmake_minimum_required(VERSION 3.25)
project(frozen LANGUAGES CXX)

find_package(outvote 0.1 REQUIRED)

foreach(name names_0_1 numbers_0_1)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE outvote::outvote)
endforeach()
