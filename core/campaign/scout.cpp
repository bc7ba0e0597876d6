#include "core/campaign/scout.h"

#include <algorithm>

#include "core/campaign/guide.h"
#include "core/findings/dissent.h"
#include "core/inputs/message.h"

namespace outvote {
namespace {

Yield yield_of(const Signature& signature) {
  for (std::size_t member = 0; member < signature.size(); ++member) {
    if (failed(signature.status(member))) return Yield::failure;
  }
  if (signature.divergent()) return Yield::divergence;
  const bool compared = participants(signature).size() > 1 || !has_status(signature, Status::skip);
  return compared ? Yield::agreement : Yield::no_vote;
}

std::vector<std::uint64_t> patterns_of(const Signature& signature) {
  if (!signature.divergent()) return {hash_bytes(signature.bytes())};
  const Status lead = signature.status(camps_of(signature).front().front());
  std::vector<std::uint64_t> patterns;
  for (const std::size_t member : dissenters(signature)) {
    const Bytes parting{static_cast<char>(member), static_cast<char>(signature.status(member)),
                        static_cast<char>(signature.stage(member)), static_cast<char>(lead)};
    patterns.push_back(hash_bytes(parting, signature.fields(member)));
  }
  return patterns;
}

}  // namespace

void Scout::begin(std::uint64_t position) {
  position_ = position;
  in_batch_.clear();
  readings_.clear();
  last_ = nullptr;
  coverage_.clear();
  for (const std::size_t member : poll_.everyone()) {
    for (const Feature& feature : poll_.list(member).features) {
      const Trait trait = coverage_trait(member, feature.id);
      if (seen_.is_new(trait)) coverage_.emplace_back(feature.case_index, trait);
    }
  }
  std::sort(coverage_.rbegin(), coverage_.rend());
}

void Scout::observe(std::size_t index, const Case& subject, const Parent* parent, std::size_t step,
                    const Signature& signature, Feedback& out) {
  std::vector<Trait> coverage;
  for (; !coverage_.empty() && coverage_.back().first == index; coverage_.pop_back()) {
    coverage.push_back(coverage_.back().second);
  }
  const Reading& vote = read(signature);
  const std::span<const AnswerView> answers = poll_.answers(index, step);
  read_messages(answers, subject.step(step).payload);
  // A new message makes a new behaviour too, but only while there is room for behaviours.
  bool is_new = !coverage.empty();
  for (const Trait message : messages_) is_new |= is_first(message);
  for (const std::uint64_t pattern : vote.patterns) {
    is_new |= is_first(pattern_trait(pattern, subject.input.size()));
  }
  std::optional<std::uint64_t> outline;
  if (vote.yield == Yield::agreement) {
    if (!messages_.empty()) is_new |= is_first(behaviour_of(vote.patterns[0], messages_, seen_));
    const AnswerView& answer = answers[poll_.everyone().front()];
    if (answer.status == Status::ok && seen_.has_room_for_outlines()) {
      // A generated case is varied by its parts, and those that give odd values are worth reusing.
      outline = outline_of(subject.generator ? answer.value : subject.input);
      is_new |= is_first(outline_trait(*outline, subject.input.size()));
    }
  }

  if (is_new) {
    Sighting& sighting = out.sightings.emplace_back(Sighting{.position = position_ + index,
                                                             .subject = subject,
                                                             .patterns = vote.patterns,
                                                             .yield = vote.yield,
                                                             .messages = messages_,
                                                             .coverage = std::move(coverage),
                                                             .outline = outline});
    if (parent != nullptr) sighting.parent = parent->position;
  } else if (parent != nullptr) {
    const bool repeats = !out.duds.empty() && out.duds.back().parent == parent->position &&
                         out.duds.back().yield == vote.yield;
    if (!repeats) out.duds.push_back({parent->position, vote.yield});
    ++out.duds.back().count;
  }
}

const Scout::Reading& Scout::read(const Signature& signature) {
  if (last_ != nullptr && last_->first == signature.bytes()) return last_->second;
  const auto [entry, added] = readings_.try_emplace(signature.bytes());
  if (added) entry->second = {patterns_of(signature), yield_of(signature)};
  last_ = &*entry;
  return entry->second;
}

void Scout::read_messages(std::span<const AnswerView> answers, BytesView input) {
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
