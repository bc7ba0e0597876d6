# Built only by `./dev bench`.
find_package(Boost REQUIRED CONFIG)
add_executable(reports_bench EXCLUDE_FROM_ALL reports/reports_bench.cpp)
target_link_libraries(reports_bench PRIVATE outvote::reports outvote::voting fmt::fmt)

add_executable(speed_echo EXCLUDE_FROM_ALL speed/echo.c)
add_library(speed_echo_library MODULE EXCLUDE_FROM_ALL speed/echo.c)
set_target_properties(speed_echo_library PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
foreach(target speed_echo speed_echo_library)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/transports/sdk)
endforeach()

foreach(name baselines echo_server)
  add_executable(speed_${name} EXCLUDE_FROM_ALL speed/${name}.cpp)
  target_link_libraries(speed_${name} PRIVATE outvote::transports outvote_httplib Boost::headers ${CMAKE_DL_LIBS})
endforeach()

add_custom_target(speed_bench DEPENDS speed_echo speed_echo_library speed_baselines
                                      speed_echo_server)
