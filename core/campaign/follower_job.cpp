#include "core/campaign/follower_job.h"

#include "core/model/dissent.h"

namespace outvote {

void run_follower_job(const JobContext& context, const std::atomic<bool>& stop) {
  const MemberList followers = followers_of(context.roster);
  BatchVoter voter(context, {});
  std::vector<Provenance> provenances;
  while (true) {
    std::vector<OwedCase> owed = context.backlog.take(voter.size(), stop);
    if (owed.empty()) return;
    std::vector<Case>& room = voter.begin_batch();
    room.clear();
    provenances.clear();
    for (const OwedCase& each : owed) {
      room.push_back(each.subject);
      provenances.push_back({each.number, !each.counts_for_ranking()});
    }
    std::optional<BatchResult> result = voter.run(provenances, {.stop = &stop}, {});
    const auto rest = owed.begin() + static_cast<std::ptrdiff_t>(result ? result->cases.count : 0);
    context.backlog.give_back({std::move_iterator(rest), std::move_iterator(owed.end())});
    owed.erase(rest, owed.end());
    if (!result) return;

    // The others have had their time and their repairs counted for these cases.
    for (std::size_t member = 0; member < context.roster.size(); ++member) {
      if (!contains(followers, member)) result->effort.seconds[member] = 0;
    }
    std::erase_if(result->repairs,
                  [&](const RepairRate& rate) { return !contains(followers, rate.member); });
    context.sequencer.submit_in_place_of(owed, std::move(*result));
  }
}

}  // namespace outvote
