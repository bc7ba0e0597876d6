#include "core/store/examples.h"

#include <algorithm>
#include <set>

#include "core/secrets/secrets.h"
#include "core/store/case_columns.h"
#include "core/store/cores.h"
#include "core/store/queues.h"

namespace outvote {
namespace {

/// Most answers repeat an earlier one, and are stored as a pointer to it.
std::optional<std::size_t> earlier_twin(const std::vector<Answer>& answers, std::size_t member) {
  for (std::size_t earlier = 0; earlier < member; ++earlier) {
    if (answers[earlier].value == answers[member].value) return earlier;
  }
  return std::nullopt;
}

std::vector<Answer> load_answers(Store& store, ExampleId example) {
  std::vector<Answer> answers;
  for (Rows row = store.read().query("answers", example); row.next();) {
    Answer answer{.status = row.integer<Status>(), .stage = row.integer<Stage>()};
    const bool own_value = row.skip_null();
    const std::size_t twin = own_value ? 0 : row.integer<std::size_t>();
    if (answer.status > Status::absent || (!own_value && twin >= answers.size())) {
      store.read().fail_as_damaged("an answer is malformed");
    }
    answer.value = row.bytes();
    if (!own_value) answer.value = answers[twin].value;
    answer.log = row.bytes();
    answers.push_back(std::move(answer));
  }
  return answers;
}

std::uint64_t key_of(const Example& example) {
  return hash_bytes(example.subject.input, example.step);
}

}  // namespace

ExampleId add_example(Store& store, const Example& example) {
  Database& database = store.write();
  const Case& subject = example.subject;
  const ExampleId id = database
                           .query("add_example", Blob{example.signature.bytes()}, example.step,
                                  subject.is_sequence(), subject.generator, Blob{subject.choices},
                                  Blob{subject.input})
                           .one()
                           .integer();
  for (std::size_t member = 0; member < example.answers.size(); ++member) {
    const Answer& answer = example.answers[member];
    const std::optional<std::size_t> twin = earlier_twin(example.answers, member);
    database.execute("add_answer", id, member, answer.status, answer.stage, twin,
                     Blob{twin ? Bytes() : hide_secrets(answer.value, subject.input)},
                     Blob{hide_secrets(answer.log, subject.input)});
  }
  return id;
}

Example load_example(Store& store, ExampleId example) {
  Rows row = store.read().query("example", example);
  Example loaded{.signature = Signature(row.one().bytes())};
  loaded.step = row.integer<std::size_t>();
  loaded.subject = read_case_columns(row);
  loaded.answers = load_answers(store, example);
  if (loaded.answers.size() != loaded.signature.size()) {
    store.read().fail_as_damaged("an example lacks answers");
  }
  return loaded;
}

void add_sample(Store& store, RunId run, const Sample& sample) {
  const ExampleId id = add_example(store, sample.example);
  store.write().execute("add_sample", run, Blob{pack_symptom(sample.symptom)}, id, sample.seconds);
}

RunRecord load_record(Store& store, RunId run) {
  RunRecord record{.run = load_run(store, run),
                   .tallies = load_tallies(store, run),
                   .symptoms = load_symptoms(store, run),
                   .cores = load_cores(store, run),
                   .traces = load_traces(store, run),
                   .aliases = load_aliases(store, run),
                   .refusals = load_refusals(store, run),
                   .notices = load_notices(store, run)};
  std::set<Symptom> seen;
  for (Rows row = store.read().query("samples", run); row.next();) {
    const Symptom symptom = read_symptom(store.read(), row.bytes(), record.run.members.size());
    if (!seen.insert(symptom).second) continue;
    record.samples.push_back({symptom, load_example(store, row.integer()), row.real()});
  }
  return record;
}

void add_listings(Store& store, RunId run, const Example& example, const Listings& listings) {
  for (std::size_t member = 0; member < listings.size(); ++member) {
    if (const std::optional<Listing>& listing = listings[member]) {
      store.write().execute("add_listing", run, key_of(example), member,
                            Blob{format_listing(*listing)});
    }
  }
}

Listings load_listings(Store& store, RunId run, const Example& example) {
  Listings listings;
  for (Rows row = store.read().query("listings", run, key_of(example)); row.next();) {
    listings.resize(example.answers.size());
    const auto member = row.integer<std::size_t>();
    if (member >= listings.size()) store.read().fail_as_damaged("a listing has no member");
    listings[member] = parse_listing(row.bytes());
  }
  return listings;
}

}  // namespace outvote
