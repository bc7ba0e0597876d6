#include "core/guidance/novelty_filter.h"

#include <algorithm>

#include "core/guidance/parent_scheduler.h"
#include "core/inputs/message.h"
#include "core/model/dissent.h"

namespace outvote {
namespace {

VoteOutcome outcome_of(const Signature& signature) {
  for (std::size_t member = 0; member < signature.size(); ++member) {
    if (failed(signature.status(member))) return VoteOutcome::failure;
  }
  if (signature.divergent()) return VoteOutcome::divergence;
  const bool compared = participants(signature).size() > 1 || !has_status(signature, Status::skip);
  return compared ? VoteOutcome::agreement : VoteOutcome::no_vote;
}

std::vector<std::uint64_t> signatures_of(const Signature& signature) {
  if (!signature.divergent()) return {hash_bytes(signature.bytes())};
  const Status lead = signature.status(camps_of(signature).front().front());
  std::vector<std::uint64_t> signatures;
  for (const std::size_t member : dissenters(signature)) {
    const Bytes parting{static_cast<char>(member), static_cast<char>(signature.status(member)),
                        static_cast<char>(signature.stage(member)), static_cast<char>(lead)};
    signatures.push_back(hash_bytes(parting, signature.fields(member)));
  }
  return signatures;
}

}  // namespace

void NoveltyFilter::begin(std::uint64_t position) {
  position_ = position;
  in_batch_.clear();
  readings_.clear();
  last_ = nullptr;
  coverage_.clear();
  for (const std::size_t member : runner_.everyone()) {
    for (const Feature& feature : runner_.list(member).features) {
      const Trait trait = coverage_trait(member, feature.id);
      if (seen_.is_new(trait)) coverage_.emplace_back(feature.case_index, trait);
    }
  }
  std::sort(coverage_.rbegin(), coverage_.rend());
}

void NoveltyFilter::observe(std::size_t index, const Case& subject, const Parent* parent,
                            std::size_t step, const Signature& signature, Feedback& out) {
  std::vector<Trait> coverage;
  for (; !coverage_.empty() && coverage_.back().first == index; coverage_.pop_back()) {
    coverage.push_back(coverage_.back().second);
  }
  const Reading& vote = read(signature);
  const std::span<const AnswerView> answers = runner_.answers(index, step);
  read_messages(answers, subject.step(step).payload);
  // A new message makes a new behaviour too, but only while there is room for behaviours.
  bool is_new = !coverage.empty();
  for (const Trait message : messages_) is_new |= is_first(message);
  for (const std::uint64_t signature : vote.signatures) {
    is_new |= is_first(signature_trait(signature, subject.input.size()));
  }
  std::optional<std::uint64_t> outline;
  if (vote.outcome == VoteOutcome::agreement) {
    if (!messages_.empty()) is_new |= is_first(behaviour_of(vote.signatures[0], messages_, seen_));
    const AnswerView& answer = answers[runner_.everyone().front()];
    if (answer.status == Status::ok && seen_.has_room_for_outlines()) {
      // A generated case is varied by its parts, and those that give odd values are worth reusing.
      outline = outline_of(subject.generator ? answer.value : subject.input);
      is_new |= is_first(outline_trait(*outline, subject.input.size()));
    }
  }

  if (is_new) {
    NovelCase& novel = out.novel_cases.emplace_back(NovelCase{.position = position_ + index,
                                                              .subject = subject,
                                                              .signatures = vote.signatures,
                                                              .outcome = vote.outcome,
                                                              .messages = messages_,
                                                              .coverage = std::move(coverage),
                                                              .outline = outline});
    if (parent != nullptr) novel.parent = parent->position;
  } else if (parent != nullptr) {
    const bool repeats = !out.plain_mutants.empty() &&
                         out.plain_mutants.back().parent == parent->position &&
                         out.plain_mutants.back().outcome == vote.outcome;
    if (!repeats) out.plain_mutants.push_back({parent->position, vote.outcome});
    ++out.plain_mutants.back().count;
  }
}

const NoveltyFilter::Reading& NoveltyFilter::read(const Signature& signature) {
  if (last_ != nullptr && last_->first == signature.bytes()) return last_->second;
  const auto [entry, added] = readings_.try_emplace(signature.bytes());
  if (added) entry->second = {signatures_of(signature), outcome_of(signature)};
  last_ = &*entry;
  return entry->second;
}

void NoveltyFilter::read_messages(std::span<const AnswerView> answers, BytesView input) {
  messages_.clear();
  std::optional<MessageHasher> hash;
  for (std::size_t member = 0; member < answers.size(); ++member) {
    const AnswerView& answer = answers[member];
    if (answer.status == Status::ok || answer.status == Status::absent) continue;
    if (!hash) hash.emplace(input);
    messages_.push_back(message_trait(member, (*hash)(answer.value)));
  }
}

}  // namespace outvote
