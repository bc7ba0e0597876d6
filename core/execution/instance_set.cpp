#include "core/execution/instance_set.h"

#include <algorithm>

#include <utility>
#include "core/execution/instance_thread.h"
#include "core/model/error.h"

namespace outvote {
namespace {

std::size_t cases_covered(std::span<const Case> cases, std::size_t answers) {
  std::size_t covered = 0;
  while (covered < cases.size() && cases[covered].step_count() <= answers) {
    answers -= cases[covered++].step_count();
  }
  return covered;
}

void append(const AnswerList& part, std::size_t cases_before, AnswerList& out) {
  for (std::size_t i = 0; i < part.size(); ++i) out.add(part[i]);
  for (UnexplainedDeath death : part.deaths) {
    death.first_case += cases_before;
    death.end_case += cases_before;
    out.deaths.push_back(std::move(death));
  }
  for (const Feature& feature : part.features) {
    out.features.push_back(
        {static_cast<std::uint32_t>(feature.case_index + cases_before), feature.id});
  }
}

}  // namespace

InstanceSet::InstanceSet(const Roster& roster) : parts_(roster.size()), seconds_(roster.size()) {
  for (std::size_t member = 0; member < roster.size(); ++member) {
    parts_[member].resize(std::max<std::size_t>(1, roster[member].instances));
    for (Part& part : parts_[member]) {
      part.thread = std::make_unique<InstanceThread>(*roster[member].launcher);
    }
  }
}

InstanceSet::~InstanceSet() {
  for (std::vector<Part>& parts : parts_) {
    for (Part& part : parts) part.thread->dismiss();
  }
}

std::size_t InstanceSet::ask(std::span<const Case> cases, const BatchOptions& options,
                             const MemberList& who, std::vector<AnswerList>& out) {
  out.resize(parts_.size());
  for (AnswerList& list : out) list.clear();
  const auto began = std::chrono::steady_clock::now();
  for (const std::size_t member : who) begin(parts_[member], cases, options, out[member]);

  std::exception_ptr thrown;
  for (const std::size_t member : who) {
    for (Part& part : parts_[member]) {
      if (std::exception_ptr error = part.thread->finish()) thrown = std::move(error);
    }
  }
  if (thrown) std::rethrow_exception(thrown);
  share_time(began, who);

  std::size_t covered = cases.size();
  for (const std::size_t member : who) {
    covered = std::min(covered, join(parts_[member], out[member]));
  }
  if (covered == 0 && !cases.empty() && !options.stopped()) {
    throw Error("an implementation returned from a batch without answering its first case");
  }
  return covered;
}

void InstanceSet::begin(std::vector<Part>& parts, std::span<const Case> cases,
                        const BatchOptions& options, AnswerList& out) {
  // Cases that are sent singly are meant to meet one process, in order.
  const std::size_t ways = options.singly ? 1 : parts.size();
  const std::size_t share = (cases.size() + ways - 1) / ways;
  for (Part& part : parts) {
    part.cases = cases.first(std::min(share, cases.size()));
    cases = cases.subspan(part.cases.size());
    if (part.cases.empty()) break;
    part.thread->begin(part.cases, options, &part == &parts.front() ? out : part.answers);
  }
}

std::size_t InstanceSet::join(const std::vector<Part>& parts, AnswerList& out) {
  std::size_t covered = 0;
  for (const Part& part : parts) {
    if (part.cases.empty()) break;
    const bool first = &part == &parts.front();
    const std::size_t own = cases_covered(part.cases, first ? out.size() : part.answers.size());
    if (!first) append(part.answers, covered, out);
    covered += own;
    if (own < part.cases.size()) break;
  }
  return covered;
}

void InstanceSet::share_time(std::chrono::steady_clock::time_point began, const MemberList& who) {
  std::vector<std::pair<double, std::size_t>> ends;
  ends.reserve(who.size());
  for (const std::size_t member : who) {
    auto end = began;
    for (const Part& part : parts_[member]) end = std::max(end, part.thread->finished_at());
    ends.emplace_back(std::chrono::duration<double>(end - began).count(), member);
  }
  std::ranges::sort(ends);
  double share = 0;
  double previous = 0;
  std::size_t answering = ends.size();
  for (const auto& [end, member] : ends) {
    share += (end - std::exchange(previous, end)) / static_cast<double>(answering--);
    seconds_[member] += share;
  }
}

std::vector<double> InstanceSet::take_seconds() {
  return std::exchange(seconds_, std::vector<double>(parts_.size()));
}

void InstanceSet::refresh(const MemberList& who) {
  for (const std::size_t member : who) {
    for (Part& part : parts_[member]) part.thread->refresh();
  }
}

}  // namespace outvote
