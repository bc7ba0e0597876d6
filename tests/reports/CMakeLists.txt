outvote_tests(reports outvote::reports outvote::voting nlohmann_json::nlohmann_json)
