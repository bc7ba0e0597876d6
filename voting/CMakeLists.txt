outvote_library(voting)
target_link_libraries(outvote_voting PUBLIC outvote::core)
