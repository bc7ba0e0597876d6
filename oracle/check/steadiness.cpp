#include <fmt/core.h>

#include "oracle/check/probes.h"
#include "reports/text/excerpt.h"

namespace outvote {
namespace {

// How often a difference is tried again, to tell chance from state.
constexpr int tries = 4;

/// The first step at which both answered, and differently.
std::optional<std::size_t> differing_step(const Reply& a, const Reply& b, const Judge& judge) {
  for (std::size_t step = 0; step < a.size(); ++step) {
    if (!answered(a[step].status) || !answered(b[step].status)) return std::nullopt;
    if (!judge.same(a[step].view(), b[step].view())) return step;
  }
  return std::nullopt;
}

/// The samples that one process has been asked, in order.
using History = std::vector<const Case*>;

/// What a fresh process says to the last case of `history`, if it says so every time.
std::optional<Reply> constant_reply(Candidate& candidate, const History& history,
                                    const Judge& judge) {
  std::optional<Reply> first;
  for (int tried = 0; tried < tries; ++tried) {
    candidate.restart();
    Reply last;
    for (const Case* subject : history) last = candidate.ask(*subject);
    if (first && differing_step(*first, last, judge)) return std::nullopt;
    if (!first) first = std::move(last);
  }
  return first;
}

/// The last case of `history` has had the answers `before` and `now`.
Remark explain(Candidate& candidate, const History& history, const Answer& before,
               const Answer& now, const Judge& judge) {
  const std::size_t focus = first_difference(before.value, now.value);
  const std::string evidence =
      fmt::format("To {} it said {}, and later {}.", shown(history.back()->input),
                  shown(before, focus), shown(now, focus));
  if (candidate.from_compiled_program(now)) {
    return {Remark::Level::note, "differing answers to the same input", evidence,
            "If the program's output is not fixed by its source, mend the input. If it is, this "
            "is a first finding."};
  }
  const std::optional<Reply> alone = constant_reply(candidate, {history.back()}, judge);
  if (alone && constant_reply(candidate, history, judge)) {
    return {Remark::Level::problem, "state leaks between cases",
            evidence + " A fresh process always says the same, so earlier cases are the cause.",
            "Make a new parser or machine for each case, or reset it. Look for globals and for "
            "buffers that are used again without being cleared."};
  }
  return {Remark::Level::problem, "differing answers to the same input", evidence,
          "Keep times, addresses, random numbers and the order of hash tables out of the answer, "
          "or have [compare] pass over them with `ignore`, `unordered` or `replace`."};
}

/// Asks the samples of `order` in a fresh process. False if an answer is not what it was at first.
bool repeats(Candidate& candidate, std::span<const Case> samples,
             const std::vector<std::size_t>& order, const Judge& judge) {
  candidate.restart();
  History history;
  for (const std::size_t index : order) {
    history.push_back(&samples[index]);
    const Reply& before = candidate.replies[index];
    const Reply now = candidate.ask(samples[index]);
    if (const auto step = differing_step(before, now, judge)) {
      candidate.remark(explain(candidate, history, before[*step], now[*step], judge));
      return false;
    }
  }
  return true;
}

}  // namespace

void probe_steadiness(Candidate& candidate, std::span<const Case> samples, const Judge& judge) {
  // Backwards and then forwards, so that each comes after others than it did at first.
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < candidate.replies.size(); ++index) {
    if (!answered(candidate.replies[index].front().status)) continue;
    order.insert(order.begin(), index);
    order.push_back(index);
  }
  candidate.steady = repeats(candidate, samples, order, judge);
}

}  // namespace outvote
