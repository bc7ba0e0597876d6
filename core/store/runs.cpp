#include "core/store/runs.h"

#include <algorithm>

#include "core/secrets/secrets.h"

namespace outvote {
namespace {

std::vector<Member> load_members(Store& store, RunId run) {
  std::vector<Member> members;
  for (Rows row = store.read().query("members", run); row.next();) {
    members.push_back({row.bytes(), row.bytes(), row.bytes(), row.integer<bool>(), row.bytes()});
  }
  return members;
}

std::vector<std::string> load_strings(Store& store, std::string_view query, RunId run) {
  std::vector<std::string> strings;
  for (Rows row = store.read().query(query, run); row.next();) strings.push_back(row.bytes());
  return strings;
}

}  // namespace

RunId add_run(Store& store, const RunInfo& run) {
  Database& database = store.write();
  const std::string panel_path =
      run.panel_file.empty() ? "" : std::filesystem::absolute(run.panel_file).string();
  const RunId id = database
                       .query("add_run", run.panel_name, run.spec, run.panel_file, panel_path,
                              run.whole_panel, run.digest, run.seed, run.shard.index,
                              run.shard.count, run.guided, run.started, run.sampled)
                       .one()
                       .integer();
  for (std::size_t position = 0; position < run.members.size(); ++position) {
    const Member& member = run.members[position];
    database.execute("add_member", id, position, member.name, member.team, member.family,
                     member.votes, Blob{member.version});
  }
  for (const std::string& name : run.avoided) database.execute("add_avoided", id, name);
  for (const std::string& name : run.left_out) database.execute("add_left_out", id, name);
  return id;
}

std::vector<RunId> load_run_ids(Store& store) {
  std::vector<RunId> ids;
  for (Rows row = store.read().query("run_ids"); row.next();) ids.push_back(row.integer());
  return ids;
}

RunInfo load_run(Store& store, RunId run) {
  Rows row = store.read().query("run", run);
  row.one();
  return {.panel_name = row.bytes(),
          .spec = row.bytes(),
          .panel_file = row.bytes(),
          .members = load_members(store, run),
          .whole_panel = row.integer<bool>(),
          .digest = row.bytes(),
          .seed = row.integer<std::uint64_t>(),
          .shard = {row.integer<std::uint32_t>(), row.integer<std::uint32_t>()},
          .guided = row.integer<bool>(),
          .avoided = load_strings(store, "avoided", run),
          .started = row.integer(),
          .cases = row.integer<std::uint64_t>(),
          .seconds = row.real(),
          .finished = row.integer<bool>(),
          .sampled = row.integer<bool>(),
          .left_out = load_strings(store, "left_out", run)};
}

std::filesystem::path load_panel_path(Store& store, RunId run) {
  return store.read().query("panel_path", run).one().bytes();
}

void save_budget(Store& store, RunId run, const Budget& budget) {
  store.write().execute("set_budget", run, budget.cases, budget.seconds);
}

Budget load_budget(Store& store, RunId run) {
  Rows row = store.read().query("budget", run);
  Budget budget;
  if (!row.one().skip_null()) budget.cases = row.integer<std::uint64_t>();
  if (!row.skip_null()) budget.seconds = row.real();
  return budget;
}

void save_position(Store& store, RunId run, std::uint64_t cases, double seconds, bool finished) {
  store.write().execute("set_position", run, cases, seconds, finished);
}

void add_notice(Store& store, RunId run, std::string_view sentence) {
  store.write().execute("add_notice", run, Blob{hide_secrets(sentence)});
}

void remove_notice(Store& store, RunId run, std::string_view sentence) {
  store.write().execute("remove_notice", run, Blob{hide_secrets(sentence)});
}

std::vector<std::string> load_notices(Store& store, RunId run) {
  return load_strings(store, "notices", run);
}

void add_tally(Store& store, RunId run, const Tally& tally) {
  store.write().execute("add_tally", run, Blob{tally.signature.bytes()}, tally.cases,
                        tally.steered);
}

void lower_tally(Store& store, RunId run, const Tally& tally) {
  const Blob signature{tally.signature.bytes()};
  store.write().execute("lower_tally", run, signature, tally.cases, tally.steered);
  store.write().execute("remove_empty_tally", run, signature);
}

std::vector<Tally> load_tallies(Store& store, RunId run) {
  const std::size_t members = load_members(store, run).size();
  std::vector<Tally> tallies;
  for (Rows row = store.read().query("tallies", run); row.next();) {
    const Tally& tally = tallies.emplace_back(
        Tally{Signature(row.bytes()), row.integer<std::uint64_t>(), row.integer<std::uint64_t>()});
    if (tally.signature.size() != members || tally.signature.bytes().size() <= 2 * members) {
      store.read().fail_as_damaged("a signature does not fit the panel");
    }
  }
  return tallies;
}

void add_effort(Store& store, RunId run, const Effort& more) {
  Database& database = store.write();
  database.execute("add_own_effort", run, more.own_seconds, more.skipped);
  for (std::size_t member = 0; member < more.seconds.size(); ++member) {
    database.execute("add_member_effort", run, member, more.seconds[member],
                     std::ranges::binary_search(more.followers, member));
  }
}

Effort load_effort(Store& store, RunId run) {
  Rows own = store.read().query("own_effort", run);
  Effort effort{.own_seconds = own.one().real(), .skipped = own.integer<std::uint64_t>()};
  for (Rows row = store.read().query("member_effort", run); row.next();) {
    effort.seconds.push_back(row.real());
    if (row.integer<bool>()) effort.followers.push_back(effort.seconds.size() - 1);
  }
  return effort;
}

void add_rule_use(Store& store, RunId run, std::string_view rule, std::uint64_t cases, bool used) {
  store.write().execute("add_rule_use", run, Blob{rule}, cases, used);
}

std::vector<RuleUse> load_rule_use(Store& store, RunId run) {
  std::vector<RuleUse> uses;
  for (Rows row = store.read().query("rule_use", run); row.next();) {
    uses.push_back({row.bytes(), row.integer<std::uint64_t>()});
  }
  return uses;
}

void add_repairs(Store& store, RunId run, const RepairRate& rate) {
  store.write().execute("add_repairs", run, rate.member, rate.cases, rate.accepted_before,
                        rate.accepted_after);
}

std::vector<RepairRate> load_repairs(Store& store, RunId run) {
  std::vector<RepairRate> rates;
  for (Rows row = store.read().query("repairs", run); row.next();) {
    rates.push_back({row.integer<std::size_t>(), row.integer<std::uint64_t>(),
                     row.integer<std::uint64_t>(), row.integer<std::uint64_t>()});
  }
  return rates;
}

}  // namespace outvote
