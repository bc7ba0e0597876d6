#include "oracle/rulings/former_ids.h"

#include "core/model/stopwatch.h"
#include "core/store/cores.h"
#include "core/triage/former_ids.h"
#include "oracle/process/process.h"

namespace outvote {
namespace {

constexpr double most_seconds = 30;

}  // namespace

void store_former_ids(const LivePanel& live, const Generators& generators,
                      const TriageSettings& settings, const std::vector<FiledRuling>& rulings,
                      Store& store, RunId run) {
  std::map<std::string, Case> inputs = load_untriggered_inputs(store, run);
  for (const FiledRuling& ruling : rulings) {
    if (ruling.scope == Ruling::Scope::input) inputs[ruling.finding] = ruling.subject;
  }
  if (inputs.empty()) return;
  const Stopwatch watch;
  Experiments experiments(
      live.roster, *live.judge, generators, settings,
      [&] { return watch.seconds() > most_seconds || interrupted(); }, &interrupted());
  try {
    link_former_ids(experiments, inputs, store, run);
  } catch (const TriageStopped&) {
    add_notice(store, run,
               "an interrupt cut short the search for known findings among the new ones");
  }
  store.commit();
}

}  // namespace outvote
