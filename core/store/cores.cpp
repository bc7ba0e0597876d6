#include "core/store/cores.h"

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

void add_trigger(Store& store, RunId run, const CoreRecord& record) {
  const Trigger& trigger = *record.trigger;
  std::optional<ExampleId> near_miss;
  if (trigger.near_miss) near_miss = add_example(store, *trigger.near_miss);
  store.write().execute("add_trigger", run, record.id, Blob{trigger.text}, Blob{trigger.place},
                        Blob{trigger.pattern}, near_miss, Blob{pack_members(record.set_aside)});
}

void load_trigger(Store& store, RunId run, CoreRecord& record) {
  Rows row = store.read().query("trigger", run, record.id);
  if (!row.next()) return;
  record.trigger = Trigger{row.bytes(), row.bytes(), row.bytes()};
  if (!row.skip_null()) record.trigger->near_miss = load_example(store, row.integer());
  record.set_aside = read_members(store.read(), row.bytes(), record.smallest.answers.size());
}

std::multimap<std::string, std::string> load_ids_by_core(Store& store, std::string_view query,
                                                         RunId run) {
  std::multimap<std::string, std::string> ids;
  for (Rows row = store.read().query(query, run); row.next();) {
    const std::string record = row.bytes();
    ids.emplace(record, row.bytes());
  }
  return ids;
}

}  // namespace

void add_core(Store& store, RunId run, const CoreRecord& record) {
  const Confirmation& confirmation = record.confirmation;
  Bytes rules;
  for (const std::string& rule : record.description.rules) rules += rule + '\n';
  const ExampleId smallest = add_example(store, record.smallest);
  const ExampleId original = add_example(store, record.original);
  store.write().execute(
      "add_cause", run, record.id, smallest, original, confirmation.stability, confirmation.tries,
      confirmation.failures, Blob{pack_members(confirmation.inconsistent)}, record.minimal,
      Blob{rules}, Blob{hide_secrets(record.description.rendering, record.smallest.subject.input)},
      record.first_seen);
  if (record.trigger) add_trigger(store, run, record);
}

std::vector<CoreRecord> load_cores(Store& store, RunId run) {
  std::vector<CoreRecord> records;
  for (Rows row = store.read().query("causes", run); row.next();) {
    CoreRecord record{.id = row.bytes(),
                      .smallest = load_example(store, row.integer()),
                      .original = load_example(store, row.integer()),
                      .confirmation = {row.integer<Stability>(), row.integer<std::uint32_t>(),
                                       row.integer<std::uint32_t>()}};
    record.confirmation.inconsistent =
        read_members(store.read(), row.bytes(), record.smallest.answers.size());
    record.minimal = row.integer<bool>();
    record.description = {split_lines(row.bytes()), row.bytes()};
    record.first_seen = row.real();
    load_trigger(store, run, record);
    records.push_back(std::move(record));
  }
  return records;
}

void mark_inherited_cores(Store& store, RunId run) {
  store.write().execute("mark_inherited_causes", run);
}

std::vector<CoreRecord> load_inherited_cores(Store& store, RunId run) {
  const auto count = store.read().query("inherited_causes", run).one().integer<std::size_t>();
  std::vector<CoreRecord> records = load_cores(store, run);
  records.resize(std::min(records.size(), count));
  return records;
}

std::map<std::string, Case> load_untriggered_inputs(Store& store, RunId run) {
  std::map<std::string, Case> inputs;
  for (Rows row = store.read().query("untriggered_inputs", run); row.next();) {
    Case& subject = inputs[row.bytes()];
    subject = read_case_columns(row);
  }
  return inputs;
}

void add_former_id(Store& store, RunId run, const std::string& record, const std::string& former) {
  store.write().execute("add_former_id", run, record, former);
}

std::multimap<std::string, std::string> load_former_ids(Store& store, RunId run) {
  return load_ids_by_core(store, "former_ids", run);
}

void add_filing(Store& store, RunId run, const std::string& record, const std::string& finding) {
  store.write().execute("add_filing", run, record, finding);
}

std::multimap<std::string, std::string> load_filings(Store& store, RunId run) {
  return load_ids_by_core(store, "filings", run);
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
  for (const auto& [record, evidence] : more.by_cause) {
    store.write().execute("add_evidence", run, key, record, evidence.traced, evidence.examined);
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
