#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/model/review.h"
#include "voting/rulings/rulebook.h"

namespace outvote {

/// How many tries it takes for a fault that is still there to slip through once in a thousand
/// times, going by the rate seen.
std::uint32_t tries_for(const Confirmation& confirmation);

/// Whether it is a member's core, and was cut down from another input.
bool has_own_original(const Finding& core);

/// Whether the member is still wrong on the input that `core` was cut down from, and in the same
/// way. So a fix for just the smallest input is none. `now` has today's answers to that input. The
/// member had the place `former` in the core's run, and has the place `member` today.
bool fails_as_first_met(const Finding& core, std::size_t former, const Example& now,
                        std::size_t member, const Judge& judge);

/// What a later run shows about the blame, or the question, that one core raised.
enum class Cure : std::uint8_t {
  unchecked,  ///< Nothing: it was not asked, or too few took part.
  persists,   ///< The answer is as wrong as it was, on an input that no finding of the run shows.
  listed,     ///< A finding of the run raises it again.
  fixed,
  withdrawn,  ///< It is gone, though nobody was seen to put it right.
};

/// The answers of one run, to hold earlier cores against. What it is given must outlive it.
class CureCheck {
 public:
  /// `departed` names those that have left the panel for good.
  CureCheck(const Rulebook& rulebook, std::span<const Finding* const> findings,
            std::span<const RuledInput> asked, std::set<std::string> departed);

  /// `then` are the members of the run that had `core`, and `member` is one whom it blamed.
  Cure of_blame(const Finding& core, const std::vector<Member>& then, std::size_t member) const;
  Cure of_question(const Finding& core, const std::vector<Member>& then) const;

  /// That member's core in this run, or the question's, that has the id or the input of `core`. May
  /// be null.
  const Finding* listed(const Finding& core, std::optional<std::size_t> member) const;

 private:
  std::optional<Finding> vote_on(const Finding& core) const;
  bool all_took_part(const Finding& core, const std::vector<Member>& then,
                     const Example& now) const;

  const Rulebook& rulebook_;
  std::map<std::pair<std::string, std::optional<std::size_t>>, const Finding*> by_core_;
  std::multimap<std::uint64_t, const Finding*> by_input_;
  std::map<std::uint64_t, const RuledInput*> asked_;
  std::set<std::string> departed_;
};

}  // namespace outvote
