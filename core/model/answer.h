#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/model/bytes.h"

namespace outvote {

/// The first four have the numbers of the wire protocol. All numbers are stored.
enum class Status : std::uint8_t { ok, error, skip, crash, timeout, absent };

std::string_view to_string(Status status);
std::optional<Status> parse_status(std::string_view word);

/// Whether it takes part in the vote.
constexpr bool answered(Status status) {
  return status == Status::ok || status == Status::error;
}

constexpr bool failed(Status status) {
  return status == Status::crash || status == Status::timeout;
}

/// Where an answer arose: a compiler's crash is not its program's crash.
enum class Stage : std::uint8_t { run, compile };

std::string_view to_string(Stage stage);

/// An Answer whose text is owned by something else.
struct AnswerView {
  Status status = Status::absent;
  BytesView value;
  std::string_view log;
  Stage stage = Stage::run;
};

/// What one implementation made of one step.
struct Answer {
  Status status = Status::absent;
  /// The value if `ok`; the implementation's own text if `error` or `skip`; else the reason, in
  /// words, such as "killed by SIGSEGV".
  Bytes value;
  /// The tail of what it wrote to standard error. Kept with failures, and with the answer to
  /// a case that was sent singly.
  std::string log;
  Stage stage = Stage::run;

  static Answer copy_of(AnswerView view) {
    return {view.status, Bytes(view.value), std::string(view.log), view.stage};
  }
  AnswerView view() const { return {status, value, log, stage}; }

  bool operator==(const Answer&) const = default;
};

}  // namespace outvote
