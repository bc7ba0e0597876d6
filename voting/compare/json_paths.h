#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/number.h"
#include "voting/policy.h"

namespace outvote::json {

/// What a policy's path options say about one place in a value.
struct Treatment {
  bool ignored = false;
  bool unordered = false;
  bool one_nan = false;
  Precision precision;
  bool reached = false;  ///< It is at or below one of a plain list of paths.
};

/// A policy's path options, compiled. Immutable, so threads may share it.
class PathRules {
 public:
  /// Throws an Error for a bad path or count of digits.
  explicit PathRules(const ComparePolicy& policy);

  /// They only set `reached`.
  explicit PathRules(const std::vector<std::string>& paths);

  /// These rules, and that `paths`, each below `prefix`, are ignored.
  PathRules ignoring(const std::vector<std::string>& paths, std::string_view prefix) const;

  /// The same rules for each element of an array.
  PathRules for_each_element() const;

  bool empty() const { return states_.empty(); }

 private:
  friend class PathWalk;

  /// A path is a state for each of its steps, then an `end` that holds its effect.
  struct State {
    enum class Kind : std::uint8_t { literal, any_step, any_steps, end };
    Kind kind = Kind::end;
    std::string escaped_step;
    Treatment effect;
  };

  void add(std::string_view path, Treatment effect);

  std::vector<State> states_;
  std::vector<std::size_t> starts_;
};

/// Follows a descent into a value, and matches all paths along the way. Keeps its buffers.
class PathWalk {
 public:
  /// Goes to the root. `rules` must outlive the walk's use.
  void start(const PathRules& rules);

  void enter_member(std::string_view escaped_key) {
    if (!idle_) enter(escaped_key);
  }
  /// The elements of an unordered array have no index, so only wildcards match them.
  void enter_element(std::size_t index) {
    if (idle_) return;
    if (here().unordered) {
      enter(std::nullopt);
    } else {
      enter(std::to_string(index));
    }
  }
  void leave() {
    if (idle_) return;
    live_.resize(frames_.back().first_live);
    frames_.pop_back();
  }

  Treatment here() const { return frames_.back().treatment; }

 private:
  struct Frame {
    Treatment treatment;
    std::size_t first_live = 0;
    bool rounds_here = false;  ///< Its digits are its own, not inherited.
  };

  void enter(std::optional<std::string_view> step);
  void reach(std::size_t state);
  void apply(const Treatment& effect);

  const PathRules* rules_ = nullptr;
  bool idle_ = true;  ///< There are no paths to match.
  std::vector<Frame> frames_;
  std::vector<std::size_t> live_;  ///< The states of every frame, innermost last.
};

}  // namespace outvote::json
