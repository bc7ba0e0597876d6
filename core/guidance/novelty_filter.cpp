#include "core/guidance/novelty_filter.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/inputs/random.h"
#include "core/model/byte_class.h"
#include "core/model/dissent.h"

namespace outvote {
namespace {

/// What follows is mostly further errors, whose combinations would all look new.
constexpr std::size_t most_bytes = 256;
/// A shorter one is as likely to be a piece of the input, or of an escape.
constexpr std::size_t shortest_word = 3;

/// Marks what makes a run of characters a number, a name or a path rather than a word.
constexpr std::uint64_t no_letter = std::uint64_t{1} << 63;

/// A bit of its own for each letter, and 0 for what separates words.
constexpr std::array<std::uint64_t, 256> character_bits = [] {
  std::array<std::uint64_t, 256> bits{};
  for (int letter = 0; letter < 26; ++letter) {
    bits['a' + letter] = std::uint64_t{1} << letter;
    bits['A' + letter] = std::uint64_t{1} << (26 + letter);
  }
  for (const char c : std::string_view("0123456789_/\\")) bits[c] = no_letter;
  return bits;
}();

std::uint64_t bits_of(char c) {
  return character_bits[static_cast<unsigned char>(c)];
}

/// Where the text goes on after the separator at `at`, which may open a quotation.
std::size_t skip_separator(BytesView text, std::size_t at) {
  const char c = text[at];
  const bool is_apostrophe = c == '\'' && at > 0 && bits_of(text[at - 1]) != 0;
  std::size_t close = at;
  if (c == '"' || (c == '\'' && !is_apostrophe)) {
    close = text.find(c, at + 1);
  } else if (c == '`') {
    close = text.find_first_of("`'", at + 1);
  } else if (c == '\xe2' && text.substr(at).starts_with("‘")) {
    close = text.find("’", at + 1);
  }
  return close == BytesView::npos ? text.size() : close + 1;
}

/// No kind is 0, so no trait looks like an empty slot. Each member's messages are a kind.
enum Kind : std::uint8_t { signature = 1, behaviour, coverage, first_message };
constexpr std::uint8_t outline_kind = 255;
static_assert(first_message + max_members <= outline_kind);

constexpr std::size_t slot_count = std::size_t{1} << 19;
constexpr std::uint32_t behaviour_quota = 1 << 16;
constexpr std::uint32_t coverage_quota = 1 << 18;
constexpr std::uint32_t message_quota = 128;
constexpr std::uint32_t outline_quota = 1 << 14;
constexpr std::size_t most_bytes_outlined = 48;
static_assert(2 * behaviour_quota + coverage_quota + outline_quota + max_members * message_quota <
              slot_count / 8 * 7);

Trait trait_of(std::size_t kind, std::uint64_t first, std::uint64_t second) {
  return Random(first, second).next() << 8 | kind;
}

std::uint8_t kind_of(Trait trait) {
  return static_cast<std::uint8_t>(trait);
}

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
  const Status leading_status = signature.status(camps_of(signature).front().front());
  std::vector<std::uint64_t> signatures;
  for (const std::size_t member : dissenters(signature)) {
    const Bytes dissent{static_cast<char>(member), static_cast<char>(signature.status(member)),
                        static_cast<char>(signature.stage(member)),
                        static_cast<char>(leading_status)};
    signatures.push_back(hash_bytes(dissent, signature.fields(member)));
  }
  return signatures;
}

}  // namespace

MessageHasher::MessageHasher(BytesView input) : input_(input) {
  for (const char c : input) letters_ |= bits_of(c);
}

std::uint64_t MessageHasher::operator()(BytesView message) const {
  constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
  message = message.substr(0, most_bytes);
  std::uint64_t hash = 0;
  std::size_t at = 0;
  while (at < message.size()) {
    const std::size_t start = at;
    std::uint64_t letters = 0;
    std::uint64_t word = 0;
    for (; at < message.size() && bits_of(message[at]) != 0; ++at) {
      letters |= bits_of(message[at]);
      word = word * 33 + message[at];
    }
    if (at == start) at = skip_separator(message, at);
    // The limit may have cut the last word short.
    if (letters == 0 || (letters & no_letter) != 0 || at == most_bytes) continue;
    const BytesView text = message.substr(start, at - start);
    const bool echoed = (letters & ~letters_) == 0 && input_.find(text) != BytesView::npos;
    if (text.size() >= shortest_word && !echoed) hash = (hash + word) * odd;
  }
  return hash;
}

Trait signature_trait(std::uint64_t signature, std::size_t input_size) {
  return trait_of(Kind::signature, signature, std::bit_width(input_size));
}

std::uint64_t outline_of(BytesView text) {
  text = text.substr(0, most_bytes_outlined);
  std::uint64_t outline = 0;
  for (std::size_t begin = 0, end = 1; begin < text.size(); begin = end++) {
    const ByteClass kind = class_of(text[begin]);
    const bool is_mark = kind == ByteClass::punctuation;
    while (!is_mark && end < text.size() && class_of(text[end]) == kind) ++end;
    const std::uint64_t detail = is_mark ? text[begin] : std::bit_width(end - begin);
    outline = outline * 1031 + 8 * detail + static_cast<std::uint64_t>(kind);
  }
  return outline;
}

Trait outline_trait(std::uint64_t outline, std::size_t input_size) {
  return trait_of(outline_kind, outline, std::bit_width(input_size));
}

Trait behaviour_trait(std::uint64_t signature, std::uint64_t messages) {
  return trait_of(Kind::behaviour, signature, messages);
}

Trait message_trait(std::size_t member, std::uint64_t message) {
  return trait_of(Kind::first_message + member, member, message);
}

Trait coverage_trait(std::size_t member, std::uint32_t feature) {
  return trait_of(Kind::coverage, member, feature);
}

SeenTraits::SeenTraits() : slots_(slot_count) {}

bool SeenTraits::add(Trait trait) {
  if (!is_new(trait)) return false;
  slots_[find(trait)] = trait;
  ++counts_[kind_of(trait)];
  return true;
}

bool SeenTraits::has_room_for_outlines() const {
  return !is_full(outline_kind);
}

bool SeenTraits::is_full(Trait trait) const {
  const std::uint8_t kind = kind_of(trait);
  // Outlines only stand in for coverage, and would crowd it out.
  if (kind == outline_kind) return counts_[kind] >= outline_quota || counts_[Kind::coverage] > 0;
  if (kind >= Kind::first_message) return counts_[kind] >= message_quota;
  return counts_[kind] >= (kind == Kind::coverage ? coverage_quota : behaviour_quota);
}

std::size_t SeenTraits::find(Trait trait) const {
  for (std::size_t slot = trait >> 8;; ++slot) {
    const Trait held = slots_[slot % slot_count];
    if (held == trait || held == 0) return slot % slot_count;
  }
}

Trait behaviour_of(std::uint64_t signature, std::span<const Trait> messages,
                   const SeenTraits& seen) {
  std::uint64_t sum = 0;
  for (const Trait message : messages) sum += seen.is_past_quota(message) ? 0 : message;
  return behaviour_trait(signature, sum);
}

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
