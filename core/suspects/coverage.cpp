#include "core/suspects/coverage.h"

#include <algorithm>
#include <charconv>

#include "core/model/error.h"
#include "core/model/marked_value.h"

namespace outvote {
namespace {

/// Tracing makes an interpreter some tens of times slower.
constexpr double patience_for_tracing = 20;

Case request(Verb verb, BytesView payload) {
  return {.steps = {{verb, Bytes(payload)}}};
}

}  // namespace

Coverage::Coverage(Launcher& build, BytesView probe, const std::atomic<bool>& stop)
    : instance_(build.launch(&stop)), stop_(&stop) {
  if (!ask({probe}) || branches_.empty()) {
    throw LaunchError(
        "its coverage build reports no branch; it may lack the flag for coverage or debug "
        "information, or `addr2line` may be missing");
  }
}

std::vector<std::optional<Taken>> Coverage::take(std::span<const BytesView> inputs) {
  std::vector<Case> requests;
  for (const BytesView input : inputs) requests.push_back(request(Verb::cover, input));
  std::vector<std::optional<Taken>> taken;
  while (taken.size() < requests.size()) {
    AnswerList replies;
    instance_->answer(std::span(requests).subspan(taken.size()),
                      {.patience = patience_for_tracing, .stop = stop_}, replies);
    if (*stop_) break;
    for (std::size_t at = 0; at < replies.size(); ++at) taken.push_back(read(replies[at]));
  }
  return taken;
}

bool Coverage::ask(const std::vector<BytesView>& inputs) {
  std::vector<BytesView> unasked;
  for (const BytesView input : inputs) {
    if (taken_.try_emplace(Bytes(input)).second) unasked.push_back(input);
  }
  auto input = unasked.begin();
  for (std::optional<Taken>& taken : take(unasked)) taken_[Bytes(*input++)] = std::move(taken);
  return input == unasked.end();
}

const Taken* Coverage::taken_by(BytesView input) const {
  const auto found = taken_.find(input);
  return found == taken_.end() || !found->second ? nullptr : &*found->second;
}

/// An adapter that takes every verb for `run` answers with some value, which lacks the mark.
std::optional<Taken> Coverage::read(AnswerView reply) {
  BytesView rest = reply.value;
  if (reply.status != Status::ok || take_until(rest, '\n') != coverage_mark) return std::nullopt;
  Taken taken;
  for (BytesView line : pieces_of(rest, '\n')) {
    const BytesView file = take_until(line, '\t');
    const BytesView name = take_until(line, '\t');
    const BytesView list = take_until(line, '\t');
    const std::uint64_t hash = hash_bytes(name, hash_bytes(file));
    const auto [function, is_new] = function_by_hash_.try_emplace(hash, functions_.size());
    if (is_new) functions_.push_back({Bytes(file), Bytes(name), line == "adapter"});
    for (const BytesView word : pieces_of(list, ' ')) {
      Branch branch{function->second, 0, hash_bytes(word, hash)};
      const auto [known, is_first] = branch_by_hash_.try_emplace(branch.hash, branches_.size());
      taken.push_back(known->second);
      if (!is_first) continue;
      std::from_chars(word.data(), word.data() + word.size(), branch.line);
      branches_.push_back(branch);
    }
  }
  std::ranges::sort(taken);
  taken.erase(std::unique(taken.begin(), taken.end()), taken.end());
  return taken;
}

const std::vector<std::string>& Coverage::lines_of(const std::string& file) {
  const auto [known, is_new] = files_.try_emplace(file);
  if (!is_new) return known->second;
  const Case subject = request(Verb::source, file);
  AnswerList replies;
  instance_->answer({&subject, 1}, {}, replies);
  BytesView rest = !replies.empty() && replies.status(0) == Status::ok ? replies[0].value : "";
  while (!rest.empty()) known->second.emplace_back(take_until(rest, '\n'));
  return known->second;
}

}  // namespace outvote
