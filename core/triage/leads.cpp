#include "core/triage/leads.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/model/case_parts.h"

namespace outvote {

std::vector<QueuedCase> leads_from(const Triage& triage, const QueuedCase& queued,
                                   Examination& result) {
  constexpr auto origin = PendingCase::Origin::triage;
  std::vector<QueuedCase> leads;
  // What an experiment met may lead to more of the same without end.
  if (queued.origin == origin)
    result.met.resize(std::min<std::size_t>(result.met.size(), result.new_finding ? 1 : 0));
  const auto dissents_on_core = [&](std::size_t member) {
    return std::ranges::any_of(result.cores, [&](const CoreRef& core) {
      return contains(suspects_in(core->record.smallest.signature), member);
    });
  };
  for (Example& example : std::exchange(result.met, {})) {
    const bool is_core = std::ranges::any_of(
        result.cores, [&](const CoreRef& core) { return core->is_of(example.subject); });
    for (QueuedCase& lead : triage.cases_of(std::move(example), origin, queued.seconds)) {
      // Near a core, its dissenters' wrong values and other messages are mostly that fault again.
      const Symptom& symptom = lead.symptom;
      const bool has_words = symptom.member == queued.symptom.member && !symptom.reason.empty() &&
                             symptom.reason != queued.symptom.reason;
      if (is_core || failed(symptom.own) ||
          (is_about_values(symptom) ? !dissents_on_core(symptom.member) : !has_words))
        leads.push_back(std::move(lead));
    }
  }
  for (const CoreRef& rough : result.rough) {
    const auto example = std::make_shared<Example>(rough->record.smallest);
    leads.push_back({{example, queued.symptom, queued.seconds, origin, {{.id = rough->id()}}}});
    leads.back().thorough = true;
  }
  return leads;
}

void settle_twins(Triage& triage, const QueuedCase& queued, const CoreRef& core) {
  const auto needed_parts = [&](const QueuedCase& one) {
    CaseParts parts = split_parts(one.example->subject.input).value_or(CaseParts());
    std::erase_if(parts, [&](const CasePart& part) {
      return std::ranges::count(core->pattern.needs, part.name, &Pattern::Need::branch) == 0;
    });
    return parts;
  };
  const CaseParts own = needed_parts(queued);
  if (own.empty() || (queued.symptom.outvoted && !core->blames(queued.symptom.member))) return;
  const auto is_twin = [&](const QueuedCase& one) {
    return !one.is_needed() && !one.careful && needed_parts(one) == own;
  };
  for (const QueuedCase& twin : triage.with_queue(
           [&](TriageQueue& queue) { return queue.take_if(queued.symptom, is_twin); }))
    triage.settle(twin, Explanation::Outcome::traced, {core});
}

void SpotChecks::note(const Experiments& experiments, const QueuedCase& queued, const CoreRef& cure,
                      std::vector<QueuedCase>& picked) {
  QueuedCase again = queued.uncounted(Likeness::fits);
  again.thorough = true;
  if (std::has_single_bit(++healed_[{cure->id(), queued.symptom}])) picked.push_back(again);

  std::map<Bytes, std::uint64_t>& counts = spellings_[cure->id()];
  const auto is_often = [](const auto& entry) { return entry.second >= least_samples; };
  if (!cure->record.cured_with.empty() ||
      std::cmp_greater_equal(std::ranges::count_if(counts, is_often), least_samples))
    return;
  const Bytes spelling = cure->pattern.spelling_in(experiments.tree_of(queued.example->subject));
  if (spelling.empty() || ++counts[spelling] != least_samples) return;
  again.like = cure;
  again.keeps = [=](const InputTree& tree) { return cure->pattern.spelling_in(tree) == spelling; };
  picked.push_back(std::move(again));
}

}  // namespace outvote
