#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <outvote/panel.hpp>
#include <span>
#include <string>
#include <vector>

#include "core/model/finding.h"

namespace outvote {

struct VoteOptions {
  /// If false, the vote stands as it is cast, without rulings, test vectors or the grammar.
  bool use_rulings = true;
};

/// What the panel makes of one input. Secrets in it are masked.
struct VoteResult {
  Vote vote;                     ///< Every answer, and the verdict.
  std::optional<Ruling> ruling;  ///< The one that gave the verdict.
  std::string vector;            ///< The test vector that has this input. May be empty.
  bool fails = false;            ///< The verdict is open, and no ruling knows of it.
  bool invalid = false;          ///< It fails the panel's validity check, so nobody is blamed.
  bool undecided = false;        ///< There is no verdict, since members were absent.
};

/// Votes on given inputs, as `outvote vote` does, and stores nothing. Used by one thread at a time.
///
///   Voter voter(panel);
///   const VoteResult result = voter.vote(Case::of("+1"));
///   for (const std::size_t member : result.vote.verdict.outliers) {
///     std::cout << voter.members()[member].name << " is outvoted\n";
///   }
class Voter {
 public:
  /// Starts the implementations, which run until it is destroyed. Throws a LaunchError if one that
  /// is not optional cannot start.
  explicit Voter(Panel panel, VoteOptions options = {});
  Voter(Voter&&) noexcept;
  Voter& operator=(Voter&&) noexcept;
  ~Voter();

  /// Those that started. A verdict names them by their indices here.
  const std::vector<Member>& members() const;

  VoteResult vote(const Case& subject);
  /// Quicker for many cases. Passes each result to `use`, in order, as soon as it is decided.
  void vote(std::span<const Case> cases, const std::function<void(VoteResult)>& use);

  /// By member: why it could not be asked, the first time that happened.
  const std::map<std::size_t, std::string>& absences() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace outvote
