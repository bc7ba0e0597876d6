#include "transports/http/turns.h"

#include "transports/waiting.h"

namespace outvote::http {

Turn::Turn(Turns& turns, Mode mode, const std::atomic<bool>* stop) : turns_(turns) {
  const bool alone = mode == Mode::alone;
  const auto is_free = [&] {
    return alone ? turns.inside_ == 0 : !turns.taken_alone_ && turns.waiting_alone_ == 0;
  };
  std::unique_lock lock(turns.mutex_);
  if (alone) ++turns.waiting_alone_;
  while (!is_free() && !is_stopped(stop)) turns.changed_.wait_for(lock, longest_wait);
  if (alone) --turns.waiting_alone_;
  if (is_stopped(stop)) return;

  held_ = true;
  first_inside_ = turns.inside_++ == 0;
  turns.taken_alone_ = alone;
  entry_ = ++turns.entries_;
}

Turn::~Turn() {
  if (!held_) return;
  const std::lock_guard lock(turns_.mutex_);
  --turns_.inside_;
  turns_.taken_alone_ = false;
  turns_.changed_.notify_all();
}

}  // namespace outvote::http
