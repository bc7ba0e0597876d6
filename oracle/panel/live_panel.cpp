#include "oracle/panel/live_panel.h"

#include <fmt/core.h>

#include "core/model/error.h"
#include "core/secrets/secrets.h"
#include "oracle/process/messages.h"
#include "oracle/process/signals.h"
#include "transports/command/capture.h"
#include "transports/secret_variables.h"
#include "transports/service/pool.h"
#include "voting/judge.h"

namespace outvote {

namespace {

constexpr std::size_t version_output_limit = 4096;

/// The first line that the command prints. Some, such as `java -version`, use standard error.
std::string ask_version(const PanelEntry& entry) {
  const TransportConfig& config = entry.transport;
  ChildSpec spec = ChildSpec::of(entry.version_command, config).with_pipes(false, true, true);
  spec.env = with_secrets(spec.env, config.secret_env);
  const Capture result =
      capture(spec, "", {config.start_timeout, version_output_limit, true, &interrupted()});
  if (result.end != Capture::End::exited) throw Error("it did not end in time");
  if (result.exit.code != 0 || result.exit.signal != 0) throw Error(result.exit.describe());
  std::string text = result.output + result.first_errors;
  text.erase(0, text.find_first_not_of(" \r\n"));
  return hide_secrets(text.substr(0, text.find_first_of("\r\n")));
}

void state_versions(const PanelConfig& panel, Roster& roster, std::vector<std::string>& notices) {
  for (const PanelEntry& entry : panel.implementations) {
    const auto is_it = [&](const RosterEntry& listed) {
      return listed.member.name == entry.member.name;
    };
    const auto listed = std::ranges::find_if(roster, is_it);
    if (listed == roster.end()) continue;
    if (!entry.version.empty()) listed->member.version = entry.version;
    try {
      if (!entry.version_command.empty()) listed->member.version = ask_version(entry);
    } catch (const Error& error) {
      notices.push_back(
          fmt::format("the version command of {} failed: {}", entry.member.name, error.what()));
    }
  }
}

}  // namespace

LivePanel::LivePanel(const PanelConfig& panel) {
  ServicePool services(warn);
  for (const PanelEntry& entry : panel.implementations) {
    roster.push_back({entry.member, services.launcher(entry.transport, entry.needs), entry.optional,
                      entry.instances, entry.follows});
  }
  notices = start_members(roster, &interrupted());
  state_versions(panel, roster, notices);
  members = members_of(roster);
  const VotePolicy policy = vote_policy(panel, members);
  if (panel.reference && !policy.reference) {
    notices.push_back(
        fmt::format("the reference, {}, is left out, so this is a plain vote among the others",
                    *panel.reference));
  }
  for (const std::string& notice : notices) warn(notice);
  judge = make_judge(members, panel.compare, policy);
}

}  // namespace outvote
