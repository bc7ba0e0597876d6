#include "core/execution/follow_up.h"

#include <algorithm>
#include <set>

#include "core/secrets/secrets.h"

namespace outvote {
namespace {

bool values_differ(const Signature& signature) {
  std::set<std::uint8_t> camps;
  for (std::size_t member = 0; member < signature.size(); ++member) {
    if (signature.status(member) == Status::ok) camps.insert(signature.camp(member));
  }
  return camps.size() > 1;
}

Listing without_secrets(const Listing& listing, BytesView input) {
  Listing hidden;
  for (const auto& [name, value] : listing) {
    hidden[hide_secrets(name, input)] = hide_secrets(value, input);
  }
  return hidden;
}

}  // namespace

Case followed_by(const Case& subject, std::size_t step, Step question) {
  Case extended;
  for (std::size_t index = 0; index <= step; ++index) {
    extended.steps.push_back({subject.step(index).verb, Bytes(subject.step(index).payload)});
  }
  extended.steps.push_back(std::move(question));
  return extended;
}

std::optional<Listing> FollowUps::ask(std::size_t member, const Case& subject, std::size_t step,
                                      const Answer& answer) {
  if (answer.status != Status::ok) return std::nullopt;
  std::optional<Step> question = offer_(member, subject, step);
  if (!question) return std::nullopt;
  const Case extended = followed_by(subject, step, std::move(*question));
  if (!instances_) instances_ = std::make_unique<InstanceSet>(roster_);
  std::vector<AnswerList> lists;
  // A listing can be far larger than the answer that the time limit was set for.
  instances_->ask({&extended, 1}, {.patience = 5, .singly = true, .stop = stop_}, {member}, lists);
  const AnswerList& answers = lists[member];
  if (answers.size() != extended.steps.size() || answers.status(step + 1) != Status::ok) {
    return std::nullopt;
  }
  // `answer` is masked if it comes from the store.
  if (hide_secrets(answers[step].value) != hide_secrets(answer.value)) return std::nullopt;
  const std::optional<Listing> listing = parse_listing(answers[step + 1].value);
  return listing ? std::optional(without_secrets(*listing, subject.input)) : std::nullopt;
}

Listings FollowUps::ask(const Example& example) {
  if (!values_differ(example.signature)) return {};
  Listings listings;
  for (std::size_t member = 0; member < example.answers.size(); ++member) {
    listings.push_back(ask(member, example.subject, example.step, example.answers[member]));
  }
  keep_differing(listings);
  return listings;
}

void add_differences(Vote& vote, const Listings& listings) {
  const Verdict& verdict = vote.verdict;
  // Under a ruling that nobody meets, differences are measured from an answer that has no listing.
  const bool has_base = verdict.winner || !verdict.ruled();
  if (listings.size() != vote.differences.size() || verdict.camps.empty() || !has_base) return;
  const MemberList& leaders = verdict.camps[verdict.winner.value_or(0)].members;
  const Listing* base = nullptr;
  for (const std::size_t leader : leaders) {
    if (const std::optional<Listing>& listing = listings[leader]; listing && base == nullptr) {
      base = &*listing;
    }
  }
  for (std::size_t member = 0; member < listings.size() && base != nullptr; ++member) {
    const std::optional<Listing>& listing = listings[member];
    if (listing && !vote.differences[member].empty()) {
      vote.differences[member] = differences_between(*base, *listing);
    }
  }
}

}  // namespace outvote
