#include "transports/batch_progress.h"

#include <utility>

namespace outvote {

void BatchProgress::settle() {
  while (next_ < cases.size() && settled_ + current().step_count() <= out.size()) {
    settled_ += cases[next_++].step_count();
  }
}

void BatchProgress::fill_case(AnswerView answer) {
  while (out.size() < settled_ + current().step_count()) {
    out.add(answer);
    answer.log = {};
  }
  settle();
}

void BatchProgress::abandon_case(AnswerView answer) {
  out.add(answer);
  fill_case({Status::absent, "an earlier step failed"});
}

void BatchProgress::charge(AnswerView failure) {
  abandon_case(failure);
  timed_out_ = failure.status == Status::timeout;
  // A case that hangs or goes unanswered does not explain an earlier crash, so that crash is still
  // reported.
  if (failure.status != Status::crash && inquiry_ && inquiry_->failure.status == Status::crash) {
    close_inquiry(Sequel::cut_short);
  }
  inquiry_.reset();
}

void BatchProgress::give_up(AnswerView absence) {
  while (goes_on()) {
    fill_case(absence);
    absence.log = {};  // Only the first answer carries the log.
  }
  close_inquiry(Sequel::gone);
}

void BatchProgress::open_inquiry(std::size_t end_case, Answer failure, Evidence evidence) {
  if (inquiry_) return;
  inquiry_ = {next_, end_case, std::move(failure)};
  evidence_ = evidence;
}

void BatchProgress::close_inquiry(Sequel sequel) {
  if (!inquiry_) return;
  inquiry_->sequel = sequel;
  const bool stays_away = evidence_ == Evidence::connection_lost && sequel == Sequel::gone;
  if (evidence_ == Evidence::death_seen || stays_away) out.deaths.push_back(std::move(*inquiry_));
  inquiry_.reset();
}

}  // namespace outvote
