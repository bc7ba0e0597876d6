#include "core/store/guidance.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace outvote {
namespace {

static_assert(std::endian::native == std::endian::little, "records are stored byte for byte");
static_assert(std::has_unique_object_representations_v<ParentRecord>);

template <typename Record>
Blob pack(std::span<const Record> records) {
  return {{reinterpret_cast<const char*>(records.data()), records.size_bytes()}};
}

template <typename Record>
std::vector<Record> load_packed(Store& store, std::string_view query, RunId run) {
  std::vector<Record> records;
  for (Rows row = store.read().query(query, run); row.next();) {
    const Bytes bytes = row.bytes();
    if (bytes.empty()) continue;
    if (bytes.size() % sizeof(Record) != 0) store.read().fail_as_damaged("guidance is cut short");
    const std::size_t before = records.size();
    records.resize(before + bytes.size() / sizeof(Record));
    std::memcpy(static_cast<void*>(&records[before]), bytes.data(), bytes.size());
  }
  return records;
}

Case load_parent(Store& store, RunId run, std::uint64_t position) {
  Rows row = store.read().query("parent", run, position);
  const bool is_sequence = row.one().integer<bool>();
  Case subject = is_sequence ? Case::parse(row.bytes()) : Case::of(row.bytes());
  subject.choices = row.bytes();
  if (!row.skip_null()) subject.generator = row.integer<std::uint16_t>();
  return subject;
}

}  // namespace

void add_traits(Store& store, RunId run, std::span<const Trait> traits) {
  if (!traits.empty()) store.write().execute("add_traits", run, pack(traits));
}

std::vector<Trait> load_traits(Store& store, RunId run) {
  return load_packed<Trait>(store, "traits", run);
}

void save_pool(Store& store, RunId run, std::span<const ParentToStore> pool,
               std::vector<std::uint64_t>& stored) {
  if (pool.empty() && stored.empty()) return;
  Database& database = store.write();
  std::vector<ParentRecord> records;
  std::vector<std::uint64_t> positions;
  for (const auto& [record, subject] : pool) {
    records.push_back(record);
    positions.push_back(record.position);
    if (std::binary_search(stored.begin(), stored.end(), record.position)) continue;
    database.execute("add_parent", run, record.position, subject.is_sequence(), Blob{subject.input},
                     Blob{subject.choices}, subject.generator);
  }
  for (const std::uint64_t position : stored) {
    if (std::binary_search(positions.begin(), positions.end(), position)) continue;
    database.execute("remove_parent", run, position);
  }
  database.execute("set_pool", run, pack<ParentRecord>(records));
  stored = std::move(positions);
}

std::vector<StoredParent> load_pool(Store& store, RunId run) {
  std::vector<StoredParent> parents;
  for (const ParentRecord& record : load_packed<ParentRecord>(store, "pool", run)) {
    parents.push_back({record, load_parent(store, run, record.position)});
  }
  return parents;
}

std::vector<Bytes> load_grown_corpus(Store& store, RunId run) {
  std::vector<Bytes> inputs;
  std::size_t bytes = 0;
  for (StoredParent& parent : load_pool(store, run)) {
    if (parent.record.evicted != 0) continue;
    bytes += parent.subject.input.size();
    if (inputs.size() == most_parents || bytes > most_parent_bytes) break;
    inputs.push_back(std::move(parent.subject.input));
  }
  return inputs;
}

void remove_guidance_before(Store& store, RunId run) {
  for (const char* query : {"remove_old_traits", "remove_old_parents", "remove_old_pools"}) {
    store.write().execute(query, run);
  }
}

}  // namespace outvote
