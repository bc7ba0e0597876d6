#include "core/store/cores.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/secrets/secrets.h"
#include "core/store/case_columns.h"
#include "core/store/examples.h"

namespace outvote {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Neighbourhood, failing, passing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Suspect, file, line, function, source, source_line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Footprint, member, weights)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, suspects, footprints)

namespace {

template <typename Value>
Bytes to_column(const Value& value) {
  Bytes bytes;
  nlohmann::json::to_cbor(value, bytes);
  return bytes;
}

template <typename Value>
std::optional<Value> from_column(Store& store, const Bytes& bytes) {
  if (bytes.empty()) return std::nullopt;
  try {
    return nlohmann::json::from_cbor(bytes).get<Value>();
  } catch (const nlohmann::json::exception&) {
    store.read().fail_as_damaged("a core is malformed");
  }
}

Bytes pack_members(const MemberList& members) {
  return {members.begin(), members.end()};
}

void add_trigger(Store& store, RunId run, const CoreRecord& record) {
  const Trigger& trigger = *record.trigger;
  std::optional<ExampleId> near_miss;
  if (trigger.near_miss) near_miss = add_example(store, *trigger.near_miss);
  store.write().execute("add_trigger", run, record.id, Blob{trigger.text},
                        Blob{hide_secrets(trigger.place, record.smallest.subject.input)},
                        Blob{trigger.pattern}, near_miss, Blob{pack_members(record.set_aside)});
}

void load_trigger(Store& store, RunId run, CoreRecord& record) {
  Rows row = store.read().query("trigger", run, record.id);
  if (!row.next()) return;
  record.trigger = Trigger{row.bytes(), row.bytes(), row.bytes()};
  if (!row.skip_null()) record.trigger->near_miss = load_example(store, row.integer());
  record.set_aside = read_members(store.read(), row.bytes(), record.smallest.answers.size());
}

CoreRecord read_core(Store& store, RunId home, Rows& row) {
  CoreRecord record{.id = row.bytes(),
                    .smallest = load_example(store, row.integer()),
                    .original = load_example(store, row.integer()),
                    .confirmation = {row.integer<Stability>(), row.integer<std::uint32_t>(),
                                     row.integer<std::uint32_t>()}};
  record.confirmation.inconsistent =
      read_members(store.read(), row.bytes(), record.smallest.answers.size());
  record.minimal = row.integer<bool>();
  record.description = {read_lines(row.bytes()), row.bytes()};
  record.first_seen = row.real();
  if (!row.skip_null()) record.owner = row.integer<std::size_t>();
  if (record.owner >= record.smallest.answers.size()) {
    store.read().fail_as_damaged("a finding names no member of the panel");
  }
  record.cured_with = read_lines(row.bytes());
  record.shared = row.integer<bool>();
  record.neighbourhood = from_column<Neighbourhood>(store, row.bytes()).value_or(Neighbourhood());
  record.location = from_column<Location>(store, row.bytes());
  load_trigger(store, home, record);
  return record;
}

/// Most cores are carried from run to run as they are. Gives the earlier run that has this one so.
std::optional<RunId> home_of(Store& store, RunId run, const CoreRecord& record) {
  Rows row = store.read().query("earlier_cause", run, record.id);
  if (!row.next()) return std::nullopt;
  const RunId home = row.integer();
  CoreRecord earlier = read_core(store, home, row);
  earlier.listings = record.listings;
  return earlier == record ? std::optional(home) : std::nullopt;
}

}  // namespace

void add_core(Store& store, RunId run, const CoreRecord& record) {
  const std::optional<RunId> home = home_of(store, run, record);
  store.write().execute("add_run_cause", run, record.id, home.value_or(run));
  // A baseline that is given late can add a core to an old run.
  store.write().execute("clear_repeats", run);
  if (home) return;
  const Confirmation& confirmation = record.confirmation;
  const ExampleId smallest = add_example(store, record.smallest);
  const ExampleId original = add_example(store, record.original);
  store.write().execute(
      "add_cause", run, record.id, smallest, original, confirmation.stability, confirmation.tries,
      confirmation.failures, Blob{pack_members(confirmation.inconsistent)}, record.minimal,
      Blob{pack_lines(record.description.rules)},
      Blob{hide_secrets(record.description.rendering, record.smallest.subject.input)},
      record.first_seen, record.owner, pack_lines(record.cured_with), record.shared,
      Blob{to_column(record.neighbourhood)},
      Blob{record.location ? to_column(*record.location) : ""});
  if (record.trigger) add_trigger(store, run, record);
}

void set_location(Store& store, RunId run, const std::string& core, const Location& location) {
  store.write().execute("set_location", run, core, Blob{to_column(location)});
}

std::vector<CoreRecord> load_cores(Store& store, RunId run) {
  std::vector<CoreRecord> records;
  for (Rows row = store.read().query("causes", run); row.next();) {
    const RunId home = row.integer();
    CoreRecord record = read_core(store, home, row);
    record.listings = load_listings(store, run, record.smallest);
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

void add_alias(Store& store, RunId run, const Alias& alias) {
  store.write().execute("add_alias", run, alias.core, alias.id, alias.kept);
}

std::set<Alias> load_aliases(Store& store, RunId run) {
  std::set<Alias> aliases;
  for (Rows row = store.read().query("aliases", run); row.next();) {
    aliases.insert({row.bytes(), row.bytes(), row.integer<bool>()});
  }
  return aliases;
}

void add_refusals(Store& store, RunId run, const Refusals& more) {
  for (const auto& [key, cases] : more) {
    store.write().execute("add_refusal", run, key.first, Blob{key.second}, cases);
  }
}

Refusals load_refusals(Store& store, RunId run) {
  const std::size_t members = load_run(store, run).members.size();
  Refusals refusals;
  for (Rows row = store.read().query("refusals", run); row.next();) {
    const Refusals::key_type key{row.integer<std::size_t>(), row.bytes()};
    if (key.first >= members) store.read().fail_as_damaged("a refusal has no member");
    refusals[key] = row.integer<std::uint64_t>();
  }
  return refusals;
}

}  // namespace outvote
