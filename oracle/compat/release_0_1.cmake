# Release 0.1 installed 40 headers, and programs written against them must keep building. Nothing in
# the project includes this folder. tests/e2e/frozen/ holds the programs that guard the promise.
#
# Six of them have moved, and their types have new names. The headers below this folder give the old
# paths and the old names.
install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/core DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/outvote)

# What those lead to, besides the value types of core/model, which are installed anyway.
install_headers(core/campaign/line_repair.h core/campaign/run_campaign.h
                core/execution/instance_set.h core/execution/panel_runner.h core/execution/roster.h)

# The rest are still where they were. To move one, leave a header like those six in its place.
install_headers(
  core/inputs/config.h core/inputs/inputs.h core/inputs/mutator.h core/inputs/omissions.h
  core/inputs/parents.h core/inputs/random.h
  core/store/database.h core/store/examples.h core/store/runs.h core/store/store.h
  core/triage/settings.h
  transports/config.h transports/launcher.h
  voting/judge.h voting/policy.h voting/scorecard.h)
