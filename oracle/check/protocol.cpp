#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "core/model/error.h"
#include "oracle/check/probes.h"
#include "oracle/process/process.h"
#include "transports/failures.h"
#include "transports/framing/frames.h"
#include "transports/framing/reply_decoder.h"
#include "transports/process/child.h"
#include "transports/secret_variables.h"
#include "transports/session/session.h"

namespace outvote {
namespace {

using Level = Remark::Level;

constexpr std::uint32_t first_id = 1'000'000;
constexpr std::size_t read_size = 1 << 16;
constexpr std::string_view cure_for_logs =
    "Write logs to standard error. The adapter helpers point standard output there for you.";

/// What an adapter wrote when it was given `init` and one step.
struct Transcript {
  std::uint32_t replies = 0;
  Bytes stray;  ///< The first line that is no reply.

  bool complete() const { return replies == 2; }
};

/// False once the stream is of no further use.
bool transcribe(ReplyDecoder& decoder, Transcript& transcript) {
  while (!transcript.complete()) {
    const Decoded next = decoder.next(first_id + transcript.replies);
    if (next.kind == Decoded::Kind::incomplete) return true;
    if (next.kind == Decoded::Kind::violation) return false;
    if (next.kind == Decoded::Kind::reply) {
      ++transcript.replies;
    } else if (transcript.stray.empty()) {
      transcript.stray = next.text.substr(0, next.text.find_first_of("\r\n"));
    }
  }
  return false;
}

/// Talks to a pipe adapter directly, since a session hides what this is after. The transcript is
/// empty for any other kind, and for one that only works beside its services.
Transcript overhear(const PanelEntry& entry, StepView step, Duration limit, bool end_input = true) {
  const TransportConfig& config = entry.transport;
  const auto* pipe = std::get_if<PipeConfig>(&config.kind);
  if (pipe == nullptr || !config.preset.empty() || !entry.needs.empty()) return {};
  Bytes requests;
  append_request(requests, pipe->framing, first_id, {Verb::init, ""});
  append_request(requests, pipe->framing, first_id + 1, step);

  Child child({pipe->command, config.folder, with_secrets(config.env, config.secret_env),
               /*pipe_input=*/true, /*pipe_output=*/true});
  ReplyDecoder decoder(pipe->framing, config.output_limit);
  Transcript transcript;
  BytesView unsent = requests;
  for (const auto deadline = Clock::now() + limit; Clock::now() < deadline && !interrupted();) {
    if (!unsent.empty()) {
      unsent.remove_prefix(child.input().write_some(unsent).value_or(unsent.size()));
      if (unsent.empty() && end_input) child.input().close();
    }
    const std::optional<std::size_t> count = child.output().read_some(decoder.room(read_size));
    decoder.commit(count.value_or(0));
    if (!transcribe(decoder, transcript) || !count) break;
    if (*count == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return transcript;
}

bool mentions(std::string_view text, std::string_view words) {
  return text.find(words) != std::string_view::npos;
}

/// Names the mistake behind a transport's reason, if that tells of a broken protocol.
std::optional<Remark> broken_protocol(std::string_view reason, const std::string& evidence) {
  if (mentions(reason, "replied with the wrong id")) {
    return Remark{Level::problem, "a wrong id", evidence,
                  "Copy each request's id into its reply, and reply once to each request, in "
                  "order. Ids do not start at 0 or 1."};
  }
  if (mentions(reason, "where a frame was due")) {
    return Remark{Level::problem, "logs on stdout", evidence,
                  fmt::format("{} If it speaks hex, leave `framing` out.", cure_for_logs)};
  }
  if (mentions(reason, "replied with ")) {
    return Remark{Level::problem, "a malformed reply", evidence,
                  "A reply holds the request's id, one of ok, error and skip, and the value: in "
                  "hex, unless `framing` is \"binary\"."};
  }
  return std::nullopt;
}

/// Explains a timeout after `limit`, the value of `setting`, by what the adapter does within it
/// with its input ended, and with its input open.
std::optional<Remark> withheld_reply(const PanelEntry& entry, StepView step, Duration limit,
                                     std::string_view setting) {
  const Transcript transcript = overhear(entry, step, limit);
  if (transcript.complete() && overhear(entry, step, limit, /*end_input=*/false).complete()) {
    return Remark{Level::problem, "slow start",
                  fmt::format("At first it gave {}, but it answered in time when it was started "
                              "again, as after filling a cache.",
                              timeout_reason(limit, setting)),
                  fmt::format("Raise `{}`, or start it once before a run.", setting)};
  }
  if (transcript.complete()) {
    return Remark{Level::problem, "no flush", "It replies only once its input is closed.",
                  "Flush standard output after each reply, and answer each request as it comes "
                  "rather than reading to the end first."};
  }
  if (transcript.stray.empty()) return std::nullopt;
  return Remark{Level::problem, "no reply",
                fmt::format("It wrote {}, and no reply in time.", shown(transcript.stray)),
                fmt::format("A reply is a line of its own: ID STATUS HEX. {}", cure_for_logs)};
}

Remark explain_launch(const PanelEntry& entry, const std::string& message) {
  // The lines after the first are its own log, which may say anything.
  const std::string_view reason = std::string_view(message).substr(0, message.find('\n'));
  if (auto remark = broken_protocol(reason, message)) return *remark;
  if (mentions(reason, "`init` got no answer")) {
    auto remark =
        withheld_reply(entry, {Verb::nop, ""}, entry.transport.start_timeout, "start_timeout");
    if (remark) return *remark;
  }
  if (entry.optional) {
    return {Level::note, "cannot start", message, "It is optional, so runs will leave it out."};
  }
  return {Level::problem, "cannot start", message,
          "Programs start in the panel file's folder, without a shell. Try it there by hand."};
}

Remark explain_failure(const Candidate& candidate, const Case& subject, const Answer& failure,
                       bool on_all) {
  const PanelEntry& entry = *candidate.entry;
  const std::string evidence = fmt::format("On {}: {}{}", shown(subject.input), failure.value,
                                           indent_last_lines(failure.log));
  if (auto remark = broken_protocol(failure.value, evidence)) return *remark;
  if (!on_all) {
    return {Level::note, "failure on one of the panel's inputs", evidence,
            "If the adapter is at fault, mend it. If not, this is a first finding."};
  }
  if (!candidate.contract().empty()) {
    return {Level::problem, "failure on every input tried", evidence,
            std::string(candidate.contract())};
  }
  if (failure.status == Status::timeout) {
    if (auto remark = withheld_reply(entry, subject.step(0), entry.transport.timeout, "timeout")) {
      return *remark;
    }
  }
  return {Level::problem, "failure on every input tried", evidence,
          "It must answer request after request, within `timeout`, and refuse a bad input with "
          "the status error rather than by exiting."};
}

const Answer* failure_in(const Reply& reply) {
  const auto found = std::ranges::find_if(reply, failed, &Answer::status);
  return found == reply.end() ? nullptr : &*found;
}

/// False if it failed on all that were tried. One that it skipped, as a preset does with what it
/// cannot send, was not tried.
bool ask_samples(Candidate& candidate, std::span<const Case> samples) {
  constexpr std::size_t failures_to_give_up = 3;
  std::vector<std::size_t> failures;
  std::size_t tried = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (failure_in(candidate.replies.emplace_back(candidate.ask(samples[i]))) != nullptr) {
      failures.push_back(i);
    }
    if (candidate.contract().empty() || candidate.replies[i].back().status != Status::skip) ++tried;
    if (failures.size() == failures_to_give_up && tried == failures_to_give_up) break;
  }
  const bool on_all = tried > 0 && failures.size() == tried;
  for (const std::size_t i : failures) {
    const Answer& failure = *failure_in(candidate.replies[i]);
    candidate.remark(explain_failure(candidate, samples[i], failure, on_all));
    if (on_all) break;
  }
  return !on_all;
}

/// False if it could be asked about none of the samples.
bool look_for_absence(Candidate& candidate, std::span<const Case> samples) {
  std::size_t absences = 0;
  for (std::size_t i = 0; i < candidate.replies.size(); ++i) {
    const Answer& answer = candidate.replies[i].front();
    if (answer.status != Status::absent) continue;
    ++absences;
    candidate.remark({Level::problem, "cannot be asked",
                      fmt::format("On {}: {}{}", shown(samples[i].input), answer.value,
                                  indent_last_lines(answer.log)),
                      "It would be absent from such votes. Programs start in the panel file's "
                      "folder; try it there by hand."});
  }
  return absences < candidate.replies.size();
}

void look_for_acceptance(Candidate& candidate, const Case& first) {
  const auto accepted = [](const Reply& reply) { return reply.back().status == Status::ok; };
  if (std::ranges::any_of(candidate.replies, accepted)) return;
  // A wrong pointer to the result leaves a program only its refusals.
  const auto failing = std::ranges::find_if(candidate.replies, failure_in);
  if (!candidate.contract().empty() && failing != candidate.replies.end()) {
    const Answer& failure = *failure_in(*failing);
    candidate.remark({Level::problem, "failure on every input that it does not refuse",
                      failure.value + indent_last_lines(failure.log),
                      std::string(candidate.contract())});
    return;
  }
  candidate.remark({Level::note, "no input accepted",
                    fmt::format("It accepted none of the panel's first inputs. To {} it said {}.",
                                shown(first.input), shown(candidate.replies.front().back())),
                    fmt::format("If some are valid, see that {}. If none is, add a valid seed: "
                                "this check says little without one.",
                                candidate.contract().empty()
                                    ? "the adapter decodes the request's payload"
                                    : "the preset's `options` fit them and the program")});
}

void look_for_logs(Candidate& candidate, const Case& first) {
  const PanelEntry& entry = *candidate.entry;
  const Transcript transcript = overhear(entry, first.step(0), entry.transport.start_timeout);
  if (transcript.stray.empty()) return;
  candidate.remark({Level::note, "logs on stdout",
                    fmt::format("It wrote {}. Hex framing passes over such a line, but one "
                                "without a line end would swallow a reply.",
                                shown(transcript.stray)),
                    std::string(cure_for_logs)});
}

}  // namespace

void probe_protocol(Candidate& candidate, std::span<const Case> samples) {
  try {
    candidate.restart();
  } catch (const LaunchError& error) {
    stop_if_interrupted();
    candidate.remark(explain_launch(*candidate.entry, error.what()));
    return;
  }
  if (!ask_samples(candidate, samples) || !look_for_absence(candidate, samples)) {
    candidate.instance.reset();
    return;
  }
  look_for_acceptance(candidate, samples.front());
  if (failure_in(candidate.replies.front()) != nullptr) return;
  // It may hold a lock or a port that a second process would want.
  candidate.instance.reset();
  look_for_logs(candidate, samples.front());
  candidate.restart();
}

}  // namespace outvote
