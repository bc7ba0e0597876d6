outvote_tests(oracle outvote::oracle)
