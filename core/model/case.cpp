#include "core/model/case.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/model/error.h"
#include "core/model/files.h"

namespace outvote {
namespace {

constexpr std::array<std::string_view, 7> verb_words = {"init", "nop",   "compile", "run",
                                                        "call", "cover", "source"};
constexpr std::string_view hex_mark = "hex:";

bool is_plain_payload(BytesView text) {
  return !text.starts_with(hex_mark) && !text.ends_with(' ') &&
         std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; });
}

void append_step(Bytes& out, const Step& step) {
  if (!step.origin.empty()) out.append(origin_mark).append(step.origin) += '\n';
  out += to_string(step.verb);
  BytesView argument = step.payload;
  if (step.verb == Verb::call) out.append(" ").append(take_until(argument, ' '));
  if (!argument.empty()) {
    out += ' ';
    out += is_plain_payload(argument) ? Bytes(argument) : Bytes(hex_mark) + to_hex(argument);
  }
  out += '\n';
}

Step parse_step(std::string_view line) {
  const std::string_view word = take_until(line, ' ');
  const std::optional<Verb> verb = parse_verb(word);
  if (!verb || verb == Verb::init || verb > Verb::call) {
    throw Error(fmt::format("a step starts with nop, compile, run or call, not '{:.20}'", word));
  }
  Step step{*verb, {}};
  if (verb == Verb::call) {
    step.payload = Bytes(take_until(line, ' ')) + ' ';
    if (step.payload.size() == 1) throw Error("'call' must be followed by one space and a name");
  }
  if (!line.starts_with(hex_mark)) {
    step.payload += line;
  } else if (!append_from_hex(step.payload, line.substr(hex_mark.size()))) {
    throw Error("'hex:' must be followed by pairs of hex digits");
  }
  return step;
}

}  // namespace

std::string_view to_string(Verb verb) {
  return verb_words.at(static_cast<std::size_t>(verb));
}

std::optional<Verb> parse_verb(std::string_view word) {
  const auto* found = std::find(verb_words.begin(), verb_words.end(), word);
  if (found == verb_words.end()) return std::nullopt;
  return static_cast<Verb>(found - verb_words.begin());
}

Case Case::of(Bytes input) {
  return Case{.input = std::move(input)};
}

Case Case::sequence(std::vector<Step> steps) {
  Bytes input = Bytes(sequence_mark) + '\n';
  for (const Step& step : steps) append_step(input, step);
  return Case{.input = std::move(input), .steps = std::move(steps)};
}

Case Case::parse(Bytes content, std::string_view origin) {
  if (!opens_with(content, sequence_mark)) return of(std::move(content));
  std::string text = decode_text(content, origin);
  std::string_view rest = text;
  if (trim(take_until(rest, '\n')) != sequence_mark) return of(std::move(content));
  std::vector<Step> steps;
  std::string_view step_origin;
  for (int number = 2; !rest.empty(); ++number) {
    const std::string_view line = trim(take_until(rest, '\n'));
    if (line.starts_with(origin_mark)) step_origin = line.substr(origin_mark.size());
    if (line.empty() || line.starts_with('#')) continue;
    try {
      steps.push_back(parse_step(line));
      steps.back().origin = std::exchange(step_origin, {});
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: {}", origin, number, error.what()));
    }
  }
  if (steps.empty()) throw Error(fmt::format("{}:1: a sequence needs at least one step", origin));
  return Case{.input = std::move(text), .steps = std::move(steps)};
}

}  // namespace outvote
