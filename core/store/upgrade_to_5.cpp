#include "core/store/upgrade_to_5.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/dissent.h"
#include "core/store/case_columns.h"
#include "core/store/cores.h"
#include "core/store/evidence.h"
#include "core/store/queues.h"
#include "core/store/reviews.h"

namespace outvote {
namespace {

/// By the id of a core: the members whose answers to a case were due to it.
using Charges = std::map<std::string, MemberList>;

std::vector<Symptom> symptoms_of_signature(Store& store, const Signature& signature) {
  check_divergent(store.read(), signature);
  const std::vector<MemberList> camps = camps_of(signature);
  std::vector<Symptom> symptoms;
  for (const std::size_t member : dissenters(signature)) {
    symptoms.push_back({member, has_lead(camps), signature.status(member),
                        signature.status(camps[0][0]), member, to_hex(signature.bytes())});
  }
  return symptoms;
}

/// For each: the core's id, a space, a count, and as many positions.
Charges unpack_charges(Store& store, BytesView bytes, std::size_t panel_size) {
  Charges charges;
  while (!bytes.empty()) {
    const std::size_t space = bytes.find(' ');
    if (space >= bytes.size() - 1) store.read().fail_as_damaged("a trace is malformed");
    const BytesView members = bytes.substr(space + 2, static_cast<std::uint8_t>(bytes[space + 1]));
    charges[Bytes(bytes.substr(0, space))] = read_members(store.read(), members, panel_size);
    bytes.remove_prefix(space + 2 + members.size());
  }
  return charges;
}

void convert_traces(Store& store, RunId run) {
  std::map<std::string, MemberList> suspects;
  for (const CoreRecord& core : load_cores(store, run)) {
    suspects[core.id] = suspects_in(core.smallest.signature);
  }
  for (Rows row = store.read().query("format_4_traces", run); row.next();) {
    const Signature signature(row.bytes());
    const auto outcome = row.integer<Explanation::Outcome>();
    Charges charges = unpack_charges(store, row.bytes(), signature.size());
    const auto examined = row.integer<std::uint64_t>();
    const auto cases = row.integer<std::uint64_t>();
    // Format 1 does not say whose answers were due to a core.
    const std::string core = row.bytes();
    if (!core.empty()) charges[core] = suspects[core];
    for (const Symptom& symptom : symptoms_of_signature(store, signature)) {
      Explanation own{outcome};
      Explanation others{outcome};
      for (const auto& [id, members] : charges) {
        (contains(members, symptom.member) ? own : others).cores.push_back(id);
      }
      if (!own.cores.empty()) {
        add_trace(store, run,
                  {symptom, {Explanation::Outcome::traced, own.cores}, examined, cases});
      } else if (core.empty() && outcome != Explanation::Outcome::unexplained) {
        add_trace(store, run, {symptom, others, examined, cases});
      }
    }
  }
}

void convert_baseline_answers(Store& store, RunId run) {
  std::map<std::string, Example> by_input;
  const auto add = [&](Example example) {
    if (Case& subject = example.subject; subject.is_sequence()) {
      subject.steps.resize(std::min(subject.steps.size(), example.step + 1));
      subject = Case::sequence(subject.steps);
    }
    by_input.emplace(fmt::format("{:010x}", hash_bytes(example.subject.input) >> 24), example);
  };
  for (CoreRecord& core : load_cores(store, run)) add(std::move(core.smallest));
  for (RuledInput& input : load_ruled_inputs(store, run)) add(std::move(input.example));
  Evidence evidence;
  for (Rows row = store.read().query("format_4_baseline_answers", run); row.next();) {
    const auto member = row.integer<std::size_t>();
    const auto example = by_input.find(row.bytes());
    const Answer baseline{row.integer<Status>(), row.bytes()};
    if (example == by_input.end() || member >= example->second.answers.size()) continue;
    if (answered(baseline.status))
      evidence.changes.push_back({member, example->second, baseline, Signature(), true});
  }
  add_evidence(store, run, evidence);
}

void convert_run(Store& store, RunId run) {
  convert_baseline_answers(store, run);
  for (const Tally& tally : load_tallies(store, run)) {
    if (!tally.signature.divergent()) continue;
    for (const Symptom& symptom : symptoms_of_signature(store, tally.signature)) {
      add_symptom(store, run, {symptom, tally});
    }
  }
  convert_traces(store, run);
  for (Rows row = store.read().query("format_4_samples", run); row.next();) {
    const Signature signature(row.bytes());
    const std::int64_t example = row.integer();
    const double seconds = row.real();
    for (const Symptom& symptom : symptoms_of_signature(store, signature)) {
      store.write().execute("add_sample", run, Blob{pack_symptom(symptom)}, example, seconds);
    }
  }
  for (Rows row = store.read().query("format_4_pending", run); row.next();) {
    const Signature signature(row.bytes());
    const double seconds = row.real();
    const auto origin = row.integer<PendingCase::Origin>();
    const auto example = std::make_shared<Example>(
        Example{.subject = read_case_columns(row), .signature = signature});
    for (const Symptom& symptom : symptoms_of_signature(store, signature)) {
      add_pending(store, run, {example, symptom, seconds, origin});
    }
  }
}

}  // namespace

void convert_to_symptoms(Store& store) {
  std::vector<RunId> runs;
  for (Rows row = store.read().query("all_run_ids"); row.next();) runs.push_back(row.integer());
  for (const RunId run : runs) convert_run(store, run);
  store.write().execute_script(Database::sql("drop_format_4_tables"));
}

}  // namespace outvote
