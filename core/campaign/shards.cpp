#include "core/campaign/shards.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

namespace outvote {
namespace {

/// Shard numbers, ascending.
using Numbers = std::vector<std::uint32_t>;

std::string comma_list(const std::vector<std::string>& words) {
  std::string list;
  for (const std::string& word : words) list += (list.empty() ? "" : ", ") + word;
  return list.empty() ? "none" : list;
}

/// Such as "shard 3" or "shards 0, 4-7".
std::string name_shards(const Numbers& numbers) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0; first < numbers.size();) {
    std::size_t last = first;
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(numbers[first])
                                   : fmt::format("{}-{}", numbers[first], numbers[last]));
    first = last + 1;
  }
  return (numbers.size() == 1 ? "shard " : "shards ") + comma_list(ranges);
}

std::vector<std::string> member_names(const RunInfo& run) {
  std::vector<std::string> names;
  names.reserve(run.members.size());
  for (const Member& member : run.members) names.push_back(member.name);
  return names;
}

void note_gaps(const std::vector<Part>& parts, Part& whole) {
  const std::uint32_t count = parts.front().run.shard.count;
  Numbers missing;
  Numbers unfinished;
  auto part = parts.begin();
  for (std::uint32_t index = 0; index < count; ++index) {
    if (part == parts.end() || part->run.shard.index != index) {
      missing.push_back(index);
      continue;
    }
    if (!part->run.finished) unfinished.push_back(index);
    ++part;
  }
  if (!missing.empty()) {
    whole.notices.push_back(
        fmt::format("missing from this merge of {} shards, and so not counted: {}", count,
                    name_shards(missing)));
  }
  if (!unfinished.empty()) {
    whole.notices.push_back(
        fmt::format("unfinished, and counted only in part: {}", name_shards(unfinished)));
  }
  whole.run.finished = missing.empty() && unfinished.empty();
}

/// Names what the shards should have had alike, though their counts add up without it.
void note_differences(const std::vector<Part>& parts, Part& whole) {
  const auto same_budget = [&](const Part& part) {
    return part.budget.cases == whole.budget.cases;
  };
  if (!std::all_of(parts.begin(), parts.end(), same_budget)) {
    whole.notices.emplace_back("the shards were not all given the same --cases");
  }
  for (std::size_t member = 0; member < whole.run.members.size(); ++member) {
    std::map<std::string, Numbers> by_version;
    for (const Part& part : parts) {
      by_version[part.run.members[member].version].push_back(part.run.shard.index);
    }
    if (by_version.size() == 1) continue;
    std::string sentence = whole.run.members[member].name + " ran in several versions";
    for (const auto& [version, shards] : by_version) {
      sentence += fmt::format("; '{}' in {}", version, name_shards(shards));
    }
    whole.notices.push_back(std::move(sentence));
  }
}

void join_notices(const std::vector<Part>& parts, Part& whole) {
  std::map<std::string, Numbers> sources;
  for (const Part& part : parts) {
    for (const std::string& notice : part.notices) sources[notice].push_back(part.run.shard.index);
  }
  for (const auto& [notice, shards] : sources) {
    const bool everywhere = shards.size() == parts.size();
    whole.notices.push_back(everywhere ? notice
                                       : fmt::format("{} (in {})", notice, name_shards(shards)));
  }
}

/// The store adds up the tallies, traces and repair counts that have one key.
void add_counts(const Part& part, Part& whole) {
  whole.run.cases += part.run.cases;
  whole.run.started = std::min(whole.run.started, part.run.started);
  whole.run.seconds = std::max(whole.run.seconds, part.run.seconds);
  whole.effort.add(part.effort);
  whole.tallies.insert(whole.tallies.end(), part.tallies.begin(), part.tallies.end());
  whole.repairs.insert(whole.repairs.end(), part.repairs.begin(), part.repairs.end());
  whole.traces.insert(whole.traces.end(), part.traces.begin(), part.traces.end());
  whole.symptoms.insert(whole.symptoms.end(), part.symptoms.begin(), part.symptoms.end());
  for (const auto& [key, cases] : part.refusals) whole.refusals[key] += cases;
  for (const auto& [rule, count] : part.rule_use) {
    whole.rule_use[rule].cases += count.cases;
    whole.rule_use[rule].used |= count.used;
  }
}

/// A shard that had another baseline of a member than the first counts as not compared.
void add_evidence_of(const Part& part, Part& whole) {
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  append(whole.owed, part.owed);
  append(whole.contested, part.contested);
  append(whole.evidence.lapses, part.evidence.lapses);
  append(whole.evidence.changes, part.evidence.changes);
  for (const Baseline& baseline : part.baselines) {
    const auto sum = std::ranges::find(whole.baselines, baseline.member, &Baseline::member);
    if (sum == whole.baselines.end()) {
      whole.baselines.push_back(baseline);
    } else if (sum->build == baseline.build && sum->version == baseline.version) {
      sum->compared += baseline.compared;
      sum->unexamined += baseline.unexamined;
      sum->is_closed &= baseline.is_closed;
    }
  }
}

/// The best of the parts' `items` for each key. Of equals, the lowest shard's wins.
template <typename Item, typename Owner, typename KeyOf, typename RankOf>
std::vector<Item> best_of_each(const std::vector<Part>& parts, std::vector<Item> Owner::* items,
                               KeyOf key_of, RankOf rank_of) {
  std::map<std::invoke_result_t<KeyOf, const Item&>, const Item*> best;
  for (const Part& part : parts) {
    for (const Item& item : part.*items) {
      const Item*& known = best[key_of(item)];
      if (known == nullptr || rank_of(item) < rank_of(*known)) known = &item;
    }
  }
  std::vector<Item> chosen;
  chosen.reserve(best.size());
  for (const auto& [key, item] : best) chosen.push_back(*item);
  return chosen;
}

std::vector<Sample> join_samples(const std::vector<Part>& parts) {
  return best_of_each(
      parts, &Part::samples, [](const Sample& sample) { return sample.symptom; },
      [](const Sample& sample) { return sample.example.subject.input.size(); });
}

std::vector<CoreRecord> join_cores(const std::vector<Part>& parts) {
  const auto rank = [](const CoreRecord& record) {
    const BytesView input = record.smallest.subject.input;
    return std::tuple(record.confirmation.stability == Stability::unconfirmed, input.size(), input,
                      record.first_seen);
  };
  return best_of_each(
      parts, &Part::cores, [](const CoreRecord& record) { return record.id; }, rank);
}

/// Every shard asks the ruled inputs. A fault that one of them met is not fixed.
std::vector<RuledInput> join_ruled_inputs(const std::vector<Part>& parts) {
  const auto input = [](const RuledInput& ruled) {
    return std::pair(ruled.example.subject.is_sequence(), ruled.example.subject.input);
  };
  const auto rank = [](const RuledInput& ruled) {
    const std::vector<Answer>& answers = ruled.example.answers;
    const auto is_absent = [](const Answer& answer) { return answer.status == Status::absent; };
    return std::pair(ruled.confirmation.failures == 0,
                     std::count_if(answers.begin(), answers.end(), is_absent));
  };
  return best_of_each(parts, &Part::ruled_inputs, input, rank);
}

}  // namespace

std::string campaign_mismatch(const RunInfo& a, const RunInfo& b) {
  if (a.panel_name != b.panel_name) {
    return fmt::format("they are of different panels, '{}' and '{}'", a.panel_name, b.panel_name);
  }
  if (a.spec != b.spec) {
    return fmt::format("their panels are for different specs, '{}' and '{}'", a.spec, b.spec);
  }
  if (member_names(a) != member_names(b)) {
    return fmt::format("their panels have different implementations, ({}) and ({})",
                       comma_list(member_names(a)), comma_list(member_names(b)));
  }
  if (a.shard.count != b.shard.count) {
    return fmt::format("they have different shard counts, {} and {}", a.shard.count, b.shard.count);
  }
  if (a.seed != b.seed) return fmt::format("they have different seeds, {} and {}", a.seed, b.seed);
  if (a.avoided != b.avoided) {
    return fmt::format("they avoid different rules, ({}) and ({})", comma_list(a.avoided),
                       comma_list(b.avoided));
  }
  if (a.guided != b.guided) return "only one of them is guided";
  if (a.digest != b.digest) return "their panels differ in the inputs, in repair or in [compare]";
  return {};
}

void keep_furthest(std::vector<Part>& parts, Part part) {
  const auto before = [](const Part& known, Shard shard) { return known.run.shard < shard; };
  const auto place = std::lower_bound(parts.begin(), parts.end(), part.run.shard, before);
  if (place == parts.end() || place->run.shard != part.run.shard) {
    parts.insert(place, std::move(part));
    return;
  }
  // After the last case a run goes on with triage, and then with follow-ups.
  const auto progress = [](const Part& copy) {
    return std::tuple(copy.run.cases, copy.run.finished, copy.run.started, copy.run.seconds,
                      copy.cores.size(), copy.traces.size(), copy.ruled_inputs.size(),
                      copy.listings.size());
  };
  if (progress(part) > progress(*place)) *place = std::move(part);
}

bool supersede(const std::vector<Part>& parts, const std::vector<Part>& earlier) {
  return std::all_of(earlier.begin(), earlier.end(), [&](const Part& old) {
    return std::any_of(parts.begin(), parts.end(), [&](const Part& part) {
      return part.run.shard == old.run.shard && part.run.started == old.run.started &&
             part.run.cases >= old.run.cases && campaign_mismatch(part.run, old.run).empty();
    });
  });
}

void keep_work_of(const Part& merged, const std::vector<Part>& parts, Part& whole) {
  for (const CoreRecord& core : merged.cores) {
    if (std::ranges::count(whole.cores, core.id, &CoreRecord::id) == 0) whole.cores.push_back(core);
  }
  whole.aliases.insert(merged.aliases.begin(), merged.aliases.end());
  for (const RuledInput& input : merged.ruled_inputs) {
    const auto is_it = [&](const RuledInput& other) {
      return other.example.subject.input == input.example.subject.input;
    };
    if (std::ranges::none_of(whole.ruled_inputs, is_it)) whole.ruled_inputs.push_back(input);
  }

  // What it had beyond its shards is its own work. The store's sums wrap, so this subtracts.
  whole.traces.insert(whole.traces.end(), merged.traces.begin(), merged.traces.end());
  std::set<std::pair<Symptom, BytesView>> settled;
  for (const Part& part : parts) {
    for (const auto& [symptom, explanation, examined, cases] : part.traces) {
      whole.traces.push_back({symptom, explanation, -examined, -cases});
    }
    for (const PendingCase& one : part.pending) {
      settled.emplace(one.symptom, one.example->subject.input);
    }
  }
  for (const PendingCase& one : merged.pending) {
    settled.erase({one.symptom, one.example->subject.input});
  }
  std::erase_if(whole.pending, [&](const PendingCase& one) {
    return settled.contains({one.symptom, one.example->subject.input});
  });
  for (const Lapse& lapse : merged.evidence.lapses) {
    const auto is_it = [&](const Lapse& other) { return other.example == lapse.example; };
    if (!lapse.number && std::ranges::none_of(whole.evidence.lapses, is_it))
      whole.evidence.lapses.push_back(lapse);
  }
}

Part join_parts(const std::vector<Part>& parts) {
  Part whole{
      {.run = parts.front().run, .samples = join_samples(parts), .cores = join_cores(parts)}};
  whole.budget = parts.front().budget;
  whole.ruled_inputs = join_ruled_inputs(parts);
  whole.run.shard = {};
  whole.run.cases = 0;
  std::set<BytesView> corpus;
  for (const Part& part : parts) {
    add_counts(part, whole);
    add_evidence_of(part, whole);
    whole.listings.insert(part.listings.begin(), part.listings.end());
    whole.pending.insert(whole.pending.end(), part.pending.begin(), part.pending.end());
    whole.aliases.insert(part.aliases.begin(), part.aliases.end());
    if (whole.vector_scores.vectors == 0) whole.vector_scores = part.vector_scores;
    whole.run.sampled &= part.run.sampled;
    corpus.insert(part.corpus.begin(), part.corpus.end());
  }
  for (const BytesView input : corpus) whole.corpus.emplace_back(input);
  note_gaps(parts, whole);
  note_differences(parts, whole);
  join_notices(parts, whole);
  return whole;
}

}  // namespace outvote
