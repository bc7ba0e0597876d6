#include "core/campaign/death_notices.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/crash.h"
#include "core/secrets/quote.h"

namespace outvote {
namespace {

/// Below this share of a core, the load is the likeliest reason for a late answer.
constexpr double crowded_share = 0.5;

}  // namespace

DeathNotices::Kind DeathNotices::kind_of(const UnexplainedDeath& death) {
  using Sequel = UnexplainedDeath::Sequel;
  if (death.sequel == Sequel::gone) return Kind::gone;
  if (death.sequel == Sequel::cut_short) return Kind::cut_short;
  if (death.failure.status == Status::timeout) {
    return death.core_share < crowded_share ? Kind::starved : Kind::late;
  }
  return killed_from_outside(death.failure.view()) ? Kind::killed : Kind::died;
}

void DeathNotices::add(const std::string& name, const UnexplainedDeath& death,
                       std::span<const Case> suspects) {
  Entry& entry = entries_[{name, kind_of(death)}];
  entry.least_share = std::min(entry.least_share, death.core_share);
  if (entry.count++ > 0) return;
  const std::string message = crash_message(death.failure.view());
  entry.reason = death.failure.value + (message.empty() ? "" : ": " + message);
  entry.suspect = quote_input(suspects.front());
  if (suspects.size() > 1) entry.suspect += fmt::format(" or the {} after it", suspects.size() - 1);
}

std::string DeathNotices::sentence(const std::string& name, Kind kind, const Entry& entry) {
  const std::string times = entry.count == 1 ? "once" : fmt::format("{} times", entry.count);
  const std::string where =
      fmt::format("{}on the input {}", entry.count == 1 ? "" : "first ", entry.suspect);
  switch (kind) {
    case Kind::died:
      return fmt::format(
          "{} died {} ({}), {}, but not when the same cases ran again in a fresh process. No vote "
          "counts that against it",
          name, times, entry.reason, where);
    case Kind::killed:
      return fmt::format(
          "{} was ended {} by a signal that outvote did not send ({}), {}. It answered when asked "
          "again, so it is not blamed; the machine may be short of memory",
          name, times, entry.reason, where);
    case Kind::late:
      return fmt::format(
          "{} ran out of time {}, {}, but answered when asked again with more. No vote counts that "
          "against it",
          name, times, where);
    case Kind::starved:
      return fmt::format(
          "{} ran out of time {}, and is not blamed, since the machine is oversubscribed: a busy "
          "process got as little as {:.0f}% of a core; lower --jobs or raise `timeout`",
          name, times, 100 * entry.least_share);
    case Kind::gone:
      return fmt::format(
          "{} failed {} ({}), {}, and could not be started or reached again to confirm it. It is "
          "not blamed; try that input with `outvote vote`",
          name, times, entry.reason, where);
    case Kind::cut_short:
      break;
  }
  return fmt::format(
      "{} failed {} ({}), {}, and its batch ended before that could be confirmed. It is not "
      "blamed; try that input with `outvote vote`",
      name, times, entry.reason, where);
}

void DeathNotices::save(Store& store, RunId run) {
  for (auto& [key, entry] : entries_) {
    std::string now = sentence(key.first, key.second, entry);
    if (now == entry.stored) continue;
    remove_notice(store, run, entry.stored);
    add_notice(store, run, now);
    entry.stored = std::move(now);
  }
}

}  // namespace outvote
