#include "oracle/live_panel.h"

#include <fmt/core.h>

#include "oracle/console.h"
#include "oracle/process_setup.h"
#include "transports/service/pool.h"
#include "voting/judge.h"

namespace outvote {

LivePanel::LivePanel(const Panel& panel) {
  ServicePool services(warn);
  for (const PanelEntry& entry : panel.implementations) {
    roster.push_back({entry.member, services.launcher(entry.transport, entry.needs), entry.optional,
                      entry.instances});
  }
  notices = muster(roster, &interrupted());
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
