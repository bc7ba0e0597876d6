#include "core/store/reviews.h"

#include <algorithm>
#include <ctime>

#include "core/secrets/secrets.h"
#include "core/store/examples.h"

namespace outvote {

void add_ruled_input(Store& store, RunId run, const RuledInput& input) {
  const Confirmation& confirmation = input.confirmation;
  const Bytes inconsistent(confirmation.inconsistent.begin(), confirmation.inconsistent.end());
  const ExampleId example = add_example(store, input.example);
  store.write().execute("add_ruled_input", example, run, confirmation.stability, confirmation.tries,
                        confirmation.failures, Blob{inconsistent});
}

std::vector<RuledInput> load_ruled_inputs(Store& store, RunId run) {
  std::vector<RuledInput> inputs;
  for (Rows row = store.read().query("ruled_inputs", run); row.next();) {
    RuledInput input{
        load_example(store, row.integer()),
        {row.integer<Stability>(), row.integer<std::uint32_t>(), row.integer<std::uint32_t>()}};
    for (const char byte : row.bytes()) {
      const std::size_t member = static_cast<std::uint8_t>(byte);
      if (member >= input.example.answers.size()) {
        store.read().fail_as_damaged("a ruled input is malformed");
      }
      input.confirmation.inconsistent.push_back(member);
    }
    inputs.push_back(std::move(input));
  }
  return inputs;
}

void set_reported(Store& store, RunId run) {
  store.write().execute("set_reported", run);
}

bool was_reported(Store& store, RunId run) {
  return store.read().query("reported", run).one().integer<bool>();
}

void set_repeats(Store& store, RunId run, bool repeats) {
  store.write().execute("set_repeats", run, repeats);
}

bool repeats(Store& store, RunId run) {
  return store.read().query("repeats", run).one().integer<bool>();
}

void add_replay(Store& store, RunId latest, const std::string& finding, const Replay& replay) {
  const ExampleId example = add_example(store, replay.example);
  store.write().execute("add_replay", example, latest, finding, std::time(nullptr), replay.outcome,
                        replay.tries, replay.whole, Blob{hide_secrets(replay.build)});
  for (std::size_t position = 0; position < replay.members.size(); ++position) {
    const Member& member = replay.members[position];
    store.write().execute("add_replay_member", example, position, member.name, Blob{member.version},
                          std::ranges::binary_search(replay.concerned, position));
  }
}

std::vector<std::pair<std::string, Replay>> load_own_replays(Store& store, RunId run) {
  std::vector<std::pair<std::string, Replay>> replays;
  for (Rows row = store.read().query("own_replays", run); row.next();) {
    Replay& replay = replays.emplace_back(row.bytes(), Replay{}).second;
    const ExampleId example = row.integer();
    replay = {row.integer<Replay::Outcome>(), row.integer<std::uint32_t>(), row.integer<bool>()};
    replay.example = load_example(store, example);
    for (Rows member = store.read().query("replay_members", example); member.next();) {
      replay.members.push_back({.name = member.bytes(), .version = member.bytes()});
      if (member.integer<bool>()) replay.concerned.push_back(replay.members.size() - 1);
    }
    if (replay.members.size() != replay.example.answers.size()) {
      store.read().fail_as_damaged("a replay is malformed");
    }
  }
  return replays;
}

void save_vector_scores(Store& store, RunId run, const VectorScores& scores) {
  for (std::size_t member = 0; member < scores.passed.size(); ++member) {
    store.write().execute("set_vectors_passed", run, member, scores.vectors, scores.passed[member]);
  }
}

VectorScores load_vector_scores(Store& store, RunId run) {
  VectorScores scores;
  for (Rows row = store.read().query("vectors_passed", run); row.next();) {
    scores.vectors = row.integer<std::uint64_t>();
    scores.passed.push_back(row.integer<std::uint64_t>());
  }
  return scores;
}

void save_setting(Store& store, std::string_view name, bool value) {
  store.write().execute("set_setting", name, value);
}

std::optional<bool> load_setting(Store& store, std::string_view name) {
  Rows row = store.read().query("setting", name);
  return row.next() ? std::optional(row.integer<bool>()) : std::nullopt;
}

}  // namespace outvote
