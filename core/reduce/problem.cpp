#include "core/reduce/problem.h"

#include <algorithm>
#include <utility>

#include "core/reduce/passes.h"

namespace outvote {
namespace {

constexpr std::size_t max_width = 32;
constexpr std::size_t width_after_success = 3;

}  // namespace

Problem::Problem(Case start, const CaseForms& forms, const CaseTest& test,
                 const ReduceOptions& options)
    : forms_(forms), test_(test), options_(options), tree_(std::move(start), forms) {
  adopted_.insert(hash_bytes(tree_.subject().input));
  if (options_.adopted) options_.adopted(tree_.subject());
}

bool Problem::spent() {
  spent_ = spent_ || tries_ >= options_.max_tries || (options_.spent && options_.spent());
  return spent_;
}

bool Problem::is_worth_trying(const Case& candidate) const {
  const std::uint64_t hash = hash_bytes(candidate.input);
  if (failed_.contains(hash) || adopted_.contains(hash)) return false;
  // Fewer choices do not always make a shorter case.
  const auto weight = [](const Case& one) {
    return std::tuple(one.input.size(), one.choices.size(), BytesView(one.choices));
  };
  return !candidate.generator || weight(candidate) < weight(tree_.subject());
}

std::optional<std::size_t> Problem::attempt(std::span<const Edit> edits, const CaseTest& test) {
  std::vector<Case> waiting;
  std::vector<std::size_t> indices;
  for (std::size_t next = 0; (next < edits.size() || !waiting.empty()) && !spent();) {
    const std::size_t width = std::max(width_, options_.batch);
    if (next < edits.size() && waiting.size() < width) {
      const std::size_t count = std::min(width - waiting.size(), edits.size() - next);
      for (std::optional<Case>& candidate : tree_.edited(edits.subspan(next, count))) {
        ++next;
        if (!candidate || !is_worth_trying(*candidate)) continue;
        if (std::ranges::count(waiting, candidate->input, &Case::input) > 0) continue;
        waiting.push_back(std::move(*candidate));
        indices.push_back(next - 1);
      }
      continue;
    }
    const std::size_t count = std::min<std::uint64_t>(waiting.size(), options_.max_tries - tries_);
    if (options_.foresee && options_.batch > 1) foresee(waiting);
    const std::vector<bool> results = test(std::span(waiting).first(count));
    if (results.empty()) break;
    tries_ += results.size();
    for (std::size_t at = 0; at < results.size(); ++at) {
      (results[at] ? adopted_ : failed_).insert(hash_bytes(waiting[at].input));
      if (!results[at]) continue;
      tree_ = InputTree(std::move(waiting[at]), forms_);
      if (options_.adopted) options_.adopted(tree_.subject());
      width_ = std::min(width_, width_after_success);
      ++steps_;
      return indices[at];
    }
    const auto judged = static_cast<std::ptrdiff_t>(results.size());
    waiting.erase(waiting.begin(), waiting.begin() + judged);
    indices.erase(indices.begin(), indices.begin() + judged);
    width_ = std::min(max_width, 2 * width_);
  }
  return std::nullopt;
}

void Problem::foresee(std::vector<Case> candidates) {
  const auto is_new = [&](const Case& one) {
    return foreseen_.insert(hash_bytes(one.input)).second;
  };
  std::erase_if(candidates, std::not_fn(is_new));
  if (candidates.empty()) return;
  for (std::size_t branch = 0; branch < tree_.branches().size(); ++branch) {
    for (const Edit& edit : node_edits(tree_, branch)) {
      if (candidates.size() >= options_.batch) break;
      std::optional<Case> made = tree_.edited({&edit, 1})[0];
      if (made && is_worth_trying(*made) && is_new(*made)) candidates.push_back(std::move(*made));
    }
  }
  options_.foresee(candidates);
}

bool Problem::attempt_with(const CaseTest& test, std::span<const Edit> edits) {
  std::unordered_set<std::uint64_t> failed = std::exchange(failed_, {});
  if (attempt(edits, test)) return true;
  failed_.merge(failed);
  return false;
}

bool Problem::passes(const Edit& edit) {
  const std::optional<Case> candidate = tree_.edited({&edit, 1})[0];
  if (!candidate || failed_.contains(hash_bytes(candidate->input)) || spent()) return false;
  if (candidate->input == tree_.subject().input) return true;
  ++tries_;
  const std::vector<bool> result = test_({&*candidate, 1});
  if (result != std::vector{true}) failed_.insert(hash_bytes(candidate->input));
  return result == std::vector{true};
}

void Problem::sweep(const Pass& pass) {
  for (std::size_t branch = 0; branch < tree_.branches().size(); ++branch) {
    for (std::size_t next = 0; !spent() && !tree_.is_plainest(branch);) {
      const Edits edits = pass(tree_, branch);
      const auto hit = attempt(std::span(edits).subspan(std::min(next, edits.size())));
      if (!hit) break;
      next += *hit;
    }
  }
}

}  // namespace outvote
