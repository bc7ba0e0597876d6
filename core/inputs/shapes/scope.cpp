#include "core/inputs/shapes/scope.h"

#include <algorithm>

#include "core/inputs/random.h"

namespace outvote::shapes {

void Scope::declare(const Name& name) {
  entries_.push_back({.name = name});
  kinds_ |= condition_bit(name.kind);
}

const Name& Scope::pick(std::size_t kind, std::uint8_t choice) const {
  // Rendezvous hashing: the winner does not depend on which losers are there.
  std::size_t best = entries_.size();
  std::uint64_t best_score = 0;
  std::uint64_t ties = 0;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const auto& [name, hidden_by] = entries_[index];
    if (name.kind != kind || hidden_by != 0) continue;
    if (choice == 0) return name;
    const std::uint64_t score = Random(choice, name.tag).next();
    if (best == entries_.size() || score > best_score) {
      best = index;
      best_score = score;
      ties = 1;
    } else if (score == best_score && Random(choice, index).one_in(++ties)) {
      best = index;
    }
  }
  return entries_[best].name;
}

bool Scope::sees(const Name& name) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    return entry.name.number == name.number && entry.hidden_by == 0;
  });
}

void Scope::cut(std::size_t size) {
  if (size == entries_.size()) return;
  entries_.resize(size);
  find_kinds();
}

Scope::Entered Scope::enter(const Hole& hole) {
  const Entered entered{.contexts = contexts_, .hidden = hole.leave & kinds_, .size = size()};
  contexts_ = (contexts_ & ~hole.leave) | hole.enter;
  hide(entered, 1);
  return entered;
}

void Scope::leave(const Entered& entered) {
  contexts_ = entered.contexts;
  hide(entered, -1);
}

void Scope::hide(const Entered& entered, int change) {
  if (entered.hidden == 0) return;
  for (std::size_t index = 0; index < entered.size; ++index) {
    Entry& entry = entries_[index];
    if ((entered.hidden & condition_bit(entry.name.kind)) != 0) entry.hidden_by += change;
  }
  find_kinds();
}

void Scope::find_kinds() {
  kinds_ = 0;
  for (const Entry& entry : entries_) {
    if (entry.hidden_by == 0) kinds_ |= condition_bit(entry.name.kind);
  }
}

}  // namespace outvote::shapes
