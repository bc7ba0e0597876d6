#include "core/triage/former_ids.h"

#include "core/store/cores.h"
#include "core/triage/examine.h"
#include "core/triage/structure.h"

namespace outvote {

void link_former_ids(Experiments& experiments, const std::map<std::string, Case>& inputs,
                     Store& store, RunId run) {
  // What is found on the way was not met by the run, and is not stored with it.
  Catalog catalog(experiments.members(), experiments.judge(), load_cores(store, run));
  const std::shared_ptr<const Cores> own = catalog.cores();
  std::set<std::string> done;
  for (const auto& [record, former] : load_former_ids(store, run)) done.insert(former);
  for (const auto& [id, subject] : inputs) {
    const std::string& former = id;
    const std::unique_ptr<Structure> structure = make_structure(subject, experiments);
    const auto fits = [&](const CoreRef& core) {
      return structure->match(core->pattern) != Match::none;
    };
    const auto has_id = [&](const CoreRef& core) { return core->finding == former; };
    if (experiments.hurried()) return;
    if (done.contains(id) || std::ranges::any_of(*own, has_id) ||
        std::ranges::none_of(*own, fits)) {
      continue;
    }
    const Signature signature = experiments.ask(subject).signature;
    if (!signature.divergent()) continue;
    const QueuedCase queued{{subject, {signature}, 0, QueuedCase::Origin::triage}};
    for (const CoreRef& core : examine(experiments, catalog, queued).cores) {
      const auto same = std::ranges::count(*own, core) > 0
                            ? std::ranges::find(*own, core)
                            : std::ranges::find(*own, core->finding, &KnownCore::finding);
      if (same != own->end()) add_former_id(store, run, (*same)->id, id);
    }
  }
}

}  // namespace outvote
