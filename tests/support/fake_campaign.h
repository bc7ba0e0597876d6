#pragma once

#include "core/campaign/run_campaign.h"
#include "core/store/examples.h"
#include "tests/support/fake_panel.h"
#include "tests/support/scratch_folder.h"
#include "voting/judge.h"
#include "voting/scorecard.h"

namespace outvote {

inline Inputs mutants_of(const std::vector<Bytes>& seeds, std::vector<Bytes> dictionary = {}) {
  std::vector<Case> corpus;
  corpus.reserve(seeds.size());
  for (const Bytes& seed : seeds) corpus.push_back(Case::parse(seed));
  return {InputsConfig{.guided = false, .round = 64}, std::move(corpus), std::move(dictionary)};
}

/// One run on a fake panel, in a store of its own.
struct FakeCampaign {
  FakeCampaign(Roster panel, Inputs sources, std::uint64_t seed = 1, Shard shard = {})
      : roster(std::move(panel)),
        inputs(std::move(sources)),
        judge(make_judge(members_of(roster), {}, {})),
        store(folder.path(), Store::Access::create),
        run(add_run(store, {.members = members_of(roster), .seed = seed, .shard = shard})) {}

  /// Runs until there are `cases` in all, and returns what the store then holds.
  RunRecord run_to(std::uint64_t cases, std::size_t jobs = 1) {
    Progress unheard;
    const CampaignSettings settings{.budget = {.cases = cases}, .jobs = jobs, .triage = triage};
    run_campaign(roster, *judge, inputs, settings, store, run, unheard);
    return load_record(store, run);
  }

  Scorecard score(std::uint64_t cases) { return make_scorecard(run_to(cases), *judge); }

  TriageSettings triage;
  ScratchFolder folder;
  Roster roster;
  Inputs inputs;
  std::unique_ptr<Judge> judge;
  Store store;
  RunId run;
};

}  // namespace outvote
