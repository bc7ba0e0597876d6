#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "oracle/check/probes.h"
#include "transports/failures.h"

namespace outvote {
namespace {

using namespace std::string_view_literals;
using Level = Remark::Level;
using Pair = SpotAnswers::Pair;

// Past the 64 KiB of a pipe and of many line readers.
constexpr std::size_t large_size = std::size_t{256} << 10;
constexpr std::size_t most_spots = 6;

constexpr std::array after_nul{"\0a"sv, "\0b"sv};
constexpr std::array invalid_utf8{"\xff"sv, "\xfe"sv};
constexpr std::array valid_utf8{"é"sv, "ü"sv};

/// Remarks on `answer` if it is a failure, and says whether it is.
bool note_failure(Candidate& candidate, const Answer& answer, std::string_view kind,
                  BytesView input, bool grave, std::string cure) {
  if (!failed(answer.status)) return false;
  if (!candidate.contract().empty()) {
    grave = false;
    cure = "If the harness around the implementation fails, mend that.";
  }
  candidate.remark(
      // A damaged program that compiles may do anything.
      {grave && !candidate.from_compiled_program(answer) ? Level::problem : Level::note,
       fmt::format("failure on {}", kind),
       fmt::format("On {}: {}{}", shown(input), answer.value, indent_last_lines(answer.log)),
       std::move(cure) + " If the implementation itself fails, this is a first finding."});
  return true;
}

Pair ask_pair(const Candidate& candidate, const Spot& spot, std::span<const BytesView, 2> inserts) {
  return {candidate.ask(spot.with(inserts[0])), candidate.ask(spot.with(inserts[1]))};
}

/// Alike to the last byte, messages included.
bool identical(const Answer& a, const Answer& b) {
  return answered(a.status) && a.status == b.status && a.value == b.value;
}

bool gives_two_values(const Pair& pair, const Judge& judge) {
  return pair.first.status == Status::ok && pair.second.status == Status::ok &&
         !judge.same(pair.first.view(), pair.second.view());
}

/// A way in which an adapter can lose bytes before the implementation sees them.
struct Loss {
  Pair SpotAnswers::* pair;
  std::span<const BytesView, 2> inserts;
  /// Whether these answers are what the loss would give. It must hold at every spot.
  bool (*fits)(const SpotAnswers&);
  /// Whether it reads this spot at all, and accepted what it cannot have seen.
  bool (*shows)(const SpotAnswers&);
  std::string_view title;
  std::string_view cure;
};

constexpr Loss truncation{
    &SpotAnswers::after_nul,
    after_nul,
    [](const SpotAnswers& at) {
      return identical(at.after_nul.first, at.head) && identical(at.after_nul.second, at.head);
    },
    [](const SpotAnswers& at) {
      return at.head.status == Status::ok && !identical(at.control, at.head);
    },
    "truncation at NUL",
    "Pass the input's length along with it, and do not treat the answer as a C string."};

constexpr Loss mangling{
    &SpotAnswers::invalid_utf8,
    invalid_utf8,
    [](const SpotAnswers& at) { return identical(at.invalid_utf8.first, at.invalid_utf8.second); },
    [](const SpotAnswers& at) {
      return at.invalid_utf8.first.status == Status::ok &&
             at.valid_utf8.first.status == Status::ok &&
             !identical(at.valid_utf8.first, at.valid_utf8.second);
    },
    "mangled invalid UTF-8",
    "Hand over the bytes as they are. If the implementation takes only text, answer skip to "
    "invalid UTF-8 rather than decoding it with replacement."};

/// Whether most of the others show that the inserted bytes are data under this spec. That they
/// refuse the input would show less: a parser may well take NUL for the end of its text.
bool peers_tell_apart(std::span<const std::vector<SpotAnswers>> answers, std::size_t member,
                      std::size_t spot, const Loss& loss, const Judge& judge) {
  std::size_t peers = 0;
  std::size_t telling = 0;
  for (std::size_t peer = 0; peer < answers.size(); ++peer) {
    if (peer == member || answers[peer].empty()) continue;
    ++peers;
    if (gives_two_values(answers[peer][spot].*loss.pair, judge)) ++telling;
  }
  return 2 * telling > peers;
}

Remark describe(const Loss& loss, const Spot& spot, const SpotAnswers& at, bool proven) {
  const std::string evidence =
      fmt::format("To both {} and {} it said {}.", shown(spot.with(loss.inserts[0])),
                  shown(spot.with(loss.inserts[1])), shown((at.*loss.pair).first));
  if (proven) {
    return {Level::problem, std::string(loss.title),
            evidence + " Most others give two different values.", std::string(loss.cure)};
  }
  return {Level::note, std::string(loss.title), evidence,
          fmt::format("Nothing, if the implementation itself does this. Else: {}", loss.cure)};
}

/// Inside a word, where a format most likely holds free text; else in the middle.
std::size_t inner_offset(BytesView input) {
  const auto letter = [](unsigned char byte) { return std::isalpha(byte) != 0; };
  const auto found = std::ranges::find_if(input, letter);
  return found == input.end() ? input.size() / 2 : found - input.begin() + 1;
}

}  // namespace

void probe_sizes(Candidate& candidate, BytesView accepted, bool expected) {
  note_failure(candidate, candidate.ask(Bytes()), "empty input", "", expected,
               "An empty input is a case like any other, and its hex request has no third field.");

  const BytesView unit = accepted.empty() ? "a"sv : accepted;
  Bytes large;
  while (large.size() < large_size) large += unit;
  const Answer answer = candidate.ask(large);
  // Being slow on so much is no mistake.
  note_failure(candidate, answer, "large input", large, expected && answer.status == Status::crash,
               fmt::format("The input has {} KiB. Read until the whole request is there, into a "
                           "buffer that grows, and answer skip past a limit of your own.",
                           large.size() >> 10));
}

std::vector<Spot> choose_spots(std::span<const Case> samples, std::span<const Candidate> panel) {
  std::vector<Spot> spots;
  for (std::size_t index = 0; index < samples.size() && spots.size() < most_spots; ++index) {
    const Bytes& input = samples[index].input;
    const bool accepted = std::ranges::any_of(panel, [&](const Candidate& candidate) {
      return index < candidate.replies.size() &&
             candidate.replies[index].front().status == Status::ok;
    });
    if (!accepted || samples[index].is_sequence() || input.find('\0') != Bytes::npos) continue;
    const std::size_t offset = inner_offset(input);
    spots.push_back({input, ""});
    if (offset < input.size()) spots.push_back({input.substr(0, offset), input.substr(offset)});
  }
  if (spots.empty()) spots.push_back({"a", ""});
  return spots;
}

std::vector<SpotAnswers> probe_bytes(Candidate& candidate, std::span<const Spot> spots,
                                     bool expected) {
  std::vector<SpotAnswers> answers;
  for (const Spot& spot : spots) {
    const SpotAnswers& at = answers.emplace_back(SpotAnswers{
        .head = candidate.ask(spot.head),
        .control = candidate.ask(spot.with("\1a")),
        .after_nul = ask_pair(candidate, spot, after_nul),
        .invalid_utf8 = ask_pair(candidate, spot, invalid_utf8),
        .valid_utf8 = ask_pair(candidate, spot, valid_utf8),
    });
    // If it fails on other damage too, these very bytes are not the cause.
    const bool grave = expected && !failed(at.control.status);
    const bool on_nul = note_failure(
        candidate, at.after_nul.first, "NUL", spot.with(after_nul[0]), grave,
        "An input may hold any bytes: catch what the implementation throws to refuse.");
    const bool on_utf8 = note_failure(
        candidate, at.invalid_utf8.first, "invalid UTF-8", spot.with(invalid_utf8[0]), grave,
        "Hand over bytes, or catch the decoding error and answer error or skip.");
    if (on_nul || on_utf8) return {};
  }
  return answers;
}

void compare_bytes(std::span<Candidate> panel, std::span<const Spot> spots,
                   std::span<const std::vector<SpotAnswers>> answers, const Judge& judge) {
  for (std::size_t member = 0; member < panel.size(); ++member) {
    for (const Loss& loss : {truncation, mangling}) {
      if (!std::ranges::all_of(answers[member], loss.fits)) continue;
      for (std::size_t spot = 0; spot < answers[member].size(); ++spot) {
        const SpotAnswers& at = answers[member][spot];
        if (!loss.shows(at)) continue;
        const bool proven = panel[member].contract().empty() &&
                            peers_tell_apart(answers, member, spot, loss, judge);
        panel[member].remark(describe(loss, spots[spot], at, proven));
      }
    }
  }
}

}  // namespace outvote
