#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/finding.h"

namespace outvote {

/// As `Judge::same`, where one of the two may have been stored, and so have its secrets masked.
bool same_but_for_masks(const Judge& judge, AnswerView a, AnswerView b);

/// Whether `actual` is the answer `expected` under the judge's comparison. An expected error with
/// no text stands for any refusal.
bool meets(const Judge& judge, const Answer& expected, AnswerView actual);
bool meets_any(const Judge& judge, std::span<const Answer> expected, AnswerView actual);

/// Whether two cases put the same requests, however their files are written.
bool same_input(const Case& a, const Case& b);

/// A hash that is equal for cases that are the same input.
std::uint64_t input_key(const Case& subject);
/// That of the part of its input that a core is about.
std::uint64_t input_key(const Finding& core);
/// That of a case with one more step. The key of no steps is 0.
std::uint64_t input_key(std::uint64_t key, StepView step);

std::optional<std::size_t> find_member(const std::vector<Member>& members, const std::string& name);

/// The requests that `example`'s answers follow: a sequence is cut after the step that decided it.
/// This is the subject of a ruling on it, for a ruling on a sequence is about its last step.
Case deciding_part(const Example& example);

/// The id for a ruling that was made on an input, and not on a finding.
std::string id_of_input(const Case& subject);

/// The answers that a finding holds to be right: its ruling's, or else the winning camp's. None if
/// that is an open question.
std::vector<Answer> right_answers(const Finding& finding);

/// The most that `tries` may be, in a ruling or a replay.
inline constexpr std::uint32_t max_tries = 10'000;

/// A ruling with the circumstances that it was made in. One of kind `known` may name the right
/// answers too, and then blames by them.
struct FiledRuling : Ruling {
  /// For `known`: whose fault is known. It covers no vote that blames anybody else. Nothing covers
  /// every vote on the input.
  std::optional<std::vector<std::string>> blamed;
  /// For `known`: what its author saw, as in known_symptoms.h. It covers no other symptom.
  std::vector<std::string> symptoms;
  std::uint32_t tries = 1;        ///< How often the input must be run for a flaky fault to show.
  std::vector<std::string> seen;  ///< The ids of the cores that its class held when it was made.
};

/// Whether the two are about the same inputs and implementations, so that one replaces the other.
bool same_scope(const Ruling& a, const Ruling& b);

/// The id for a ruling on a class that was named directly.
std::string id_of_class(const Ruling& ruling);

}  // namespace outvote
