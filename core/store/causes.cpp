#include "core/store/causes.h"

#include <algorithm>

#include "core/secrets/secrets.h"
#include "core/store/case_columns.h"
#include "core/store/examples.h"

namespace outvote {
namespace {

std::vector<std::string> split_lines(BytesView text) {
  std::vector<std::string> lines;
  for (std::size_t end = 0; (end = text.find('\n')) != BytesView::npos;) {
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  return lines;
}

Bytes pack_members(const MemberList& members) {
  return {members.begin(), members.end()};
}

void add_trigger(Store& store, RunId run, const Cause& cause) {
  const Trigger& trigger = *cause.trigger;
  std::optional<ExampleId> near_miss;
  if (trigger.near_miss) near_miss = add_example(store, *trigger.near_miss);
  store.write().execute("add_trigger", run, cause.id, Blob{trigger.text}, Blob{trigger.place},
                        Blob{trigger.pattern}, near_miss, Blob{pack_members(cause.set_aside)});
}

void load_trigger(Store& store, RunId run, Cause& cause) {
  Rows row = store.read().query("trigger", run, cause.id);
  if (!row.next()) return;
  cause.trigger = Trigger{row.bytes(), row.bytes(), row.bytes()};
  if (!row.skip_null()) cause.trigger->near_miss = load_example(store, row.integer());
  cause.set_aside = read_members(store.read(), row.bytes(), cause.smallest.answers.size());
}

std::multimap<std::string, std::string> load_ids_by_cause(Store& store, std::string_view query,
                                                          RunId run) {
  std::multimap<std::string, std::string> ids;
  for (Rows row = store.read().query(query, run); row.next();) {
    const std::string cause = row.bytes();
    ids.emplace(cause, row.bytes());
  }
  return ids;
}

}  // namespace

void add_cause(Store& store, RunId run, const Cause& cause) {
  const Confirmation& confirmation = cause.confirmation;
  Bytes rules;
  for (const std::string& rule : cause.description.rules) rules += rule + '\n';
  const ExampleId smallest = add_example(store, cause.smallest);
  const ExampleId original = add_example(store, cause.original);
  store.write().execute(
      "add_cause", run, cause.id, smallest, original, confirmation.stability, confirmation.tries,
      confirmation.failures, Blob{pack_members(confirmation.inconsistent)}, cause.minimal,
      Blob{rules}, Blob{hide_secrets(cause.description.rendering, cause.smallest.subject.input)},
      cause.first_seen);
  if (cause.trigger) add_trigger(store, run, cause);
}

std::vector<Cause> load_causes(Store& store, RunId run) {
  std::vector<Cause> causes;
  for (Rows row = store.read().query("causes", run); row.next();) {
    Cause cause{.id = row.bytes(),
                .smallest = load_example(store, row.integer()),
                .original = load_example(store, row.integer()),
                .confirmation = {row.integer<Stability>(), row.integer<std::uint32_t>(),
                                 row.integer<std::uint32_t>()}};
    cause.confirmation.inconsistent =
        read_members(store.read(), row.bytes(), cause.smallest.answers.size());
    cause.minimal = row.integer<bool>();
    cause.description = {split_lines(row.bytes()), row.bytes()};
    cause.first_seen = row.real();
    load_trigger(store, run, cause);
    causes.push_back(std::move(cause));
  }
  return causes;
}

void mark_inherited_causes(Store& store, RunId run) {
  store.write().execute("mark_inherited_causes", run);
}

std::vector<Cause> load_inherited_causes(Store& store, RunId run) {
  const auto count = store.read().query("inherited_causes", run).one().integer<std::size_t>();
  std::vector<Cause> causes = load_causes(store, run);
  causes.resize(std::min(causes.size(), count));
  return causes;
}

std::map<std::string, Case> load_untriggered_inputs(Store& store, RunId run) {
  std::map<std::string, Case> inputs;
  for (Rows row = store.read().query("untriggered_inputs", run); row.next();) {
    Case& subject = inputs[row.bytes()];
    subject = read_case_columns(row);
  }
  return inputs;
}

void add_former_id(Store& store, RunId run, const std::string& cause, const std::string& former) {
  store.write().execute("add_former_id", run, cause, former);
}

std::multimap<std::string, std::string> load_former_ids(Store& store, RunId run) {
  return load_ids_by_cause(store, "former_ids", run);
}

void add_filing(Store& store, RunId run, const std::string& cause, const std::string& finding) {
  store.write().execute("add_filing", run, cause, finding);
}

std::multimap<std::string, std::string> load_filings(Store& store, RunId run) {
  return load_ids_by_cause(store, "filings", run);
}

std::set<std::string> load_listed(Store& store, RunId run) {
  std::set<std::string> ids;
  for (Rows row = store.read().query("listed", run); row.next();) ids.insert(row.bytes());
  return ids;
}

void add_attribution(Store& store, RunId run, const Signature& signature, const Attribution& more) {
  const Blob key{signature.bytes()};
  store.write().execute("add_attribution", run, key, more.total.traced, more.total.examined,
                        more.invalid, more.not_repeated, more.dry);
  for (const auto& [cause, evidence] : more.by_cause) {
    store.write().execute("add_evidence", run, key, cause, evidence.traced, evidence.examined);
  }
}

std::map<Signature, Attribution> load_attributions(Store& store, RunId run) {
  std::map<Signature, Attribution> attributions;
  const auto count = [](Rows& row) { return row.integer<std::uint64_t>(); };
  for (Rows row = store.read().query("attributions", run); row.next();) {
    Attribution& attribution = attributions[Signature(row.bytes())];
    attribution = {{count(row), count(row)}, {}, count(row), count(row), row.real()};
  }
  for (Rows row = store.read().query("evidence", run); row.next();) {
    Attribution& attribution = attributions[Signature(row.bytes())];
    Evidence& evidence = attribution.by_cause[row.bytes()];
    evidence = {count(row), count(row)};
  }
  return attributions;
}

}  // namespace outvote
