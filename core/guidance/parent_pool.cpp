#include "core/guidance/parent_pool.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace outvote {
namespace {

/// Most mutants of a divergent parent hold its fault, or that and another, so they tell little.
constexpr double divergent_share = 1.0 / 8;
constexpr double weight_scale = 1 << 30;

std::size_t size_of(const ParentPool::Entry& entry) {
  const Parent& parent = *entry.parent;
  const Case& subject = parent.subject;
  return subject.input.size() * (subject.is_sequence() ? 2 : 1) + subject.choices.size() +
         parent.spans.size() * sizeof(ChoiceSpan);
}

/// How promising a parent is by itself: the product of three factors, each at most 1.
///
/// - Freshness halves after 768 mutants that found nothing; each find stretches that by as many.
/// - Originality falls toward 1/16 as more of its mutants only repeat a known divergence.
/// - Brevity halves when the input is about four times as long.
double promise_of(const ParentPool::Entry& entry) {
  const auto mutants = static_cast<double>(entry.record.mutants);
  const auto finds = static_cast<double>(entry.record.finds);
  const auto repeats = static_cast<double>(entry.record.repeats);
  const double freshness = 1 / std::sqrt(1 + mutants / (256 * (1 + finds)));
  // With few signatures, a known divergence would otherwise keep a large share of the run.
  const double unrepeated = 1 - 0.75 * repeats / (mutants + 16);
  const double originality = unrepeated * unrepeated;
  // An edit to a short input is more likely to land where it matters.
  const double brevity = 1 / std::sqrt(static_cast<double>(entry.parent->subject.input.size()) + 4);
  return freshness * originality * brevity;
}

/// Parents that compete for one share.
struct Group {
  double sum = 0;
  double best = 0;

  void add(double promise) {
    sum += promise;
    best = std::max(best, promise);
  }
};

}  // namespace

bool ParentPool::has_room_for(const Case& subject) const {
  return subject.input.size() + subject.choices.size() <= largest_parent &&
         entries_.size() < 2 * most_parents && bytes_ < 2 * most_parent_bytes;
}

void ParentPool::add(Entry entry) {
  bytes_ += size_of(entry);
  entries_.push_back(std::move(entry));
}

ParentRecord* ParentPool::find(std::uint64_t position) {
  const auto found =
      std::partition_point(entries_.begin(), entries_.end(),
                           [&](const Entry& entry) { return entry.record.position < position; });
  return found != entries_.end() && found->record.position == position ? &found->record : nullptr;
}

void ParentPool::end_round() {
  const std::vector<double> share = shares();
  evict(share);
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    ParentRecord& record = entries_[index].record;
    const auto weight = 1 + static_cast<std::uint32_t>(share[index] * weight_scale);
    record.weights = {record.weights[1], record.evicted != 0 ? 0 : weight};
  }
  std::erase_if(entries_, [](const Entry& entry) {
    return entry.record.evicted != 0 && entry.record.weights[0] == 0;
  });
  bytes_ = 0;
  for (const Entry& entry : entries_) bytes_ += size_of(entry);
}

/// A signature gets the share of its best parent, however many it has: otherwise the many ways to
/// be refused by all would take nearly everything. The parents that reached new code get as much
/// again as all signatures together. Then the divergent ones are cut down to their share.
std::vector<double> ParentPool::shares() const {
  std::vector<double> promises(entries_.size());
  std::unordered_map<std::uint64_t, Group> signatures;
  Group covering;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const ParentRecord& record = entries_[index].record;
    if (record.evicted != 0) continue;
    promises[index] = promise_of(entries_[index]);
    signatures[record.signature].add(promises[index]);
    if (record.covers != 0) covering.add(promises[index]);
  }
  double total = 0;
  std::vector<double> shares(entries_.size());
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    if (entries_[index].record.evicted != 0) continue;
    const Group& group = signatures[entries_[index].record.signature];
    shares[index] = promises[index] * group.best / group.sum;
    total += shares[index];
  }
  double divergent = 0;
  double agreeing = 0;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const ParentRecord& record = entries_[index].record;
    if (record.evicted != 0) continue;
    shares[index] /= 2 * total;
    if (record.covers != 0) shares[index] += promises[index] / (2 * covering.sum);
    (record.diverges != 0 ? divergent : agreeing) += shares[index];
  }
  const double allowed = agreeing * divergent_share / (1 - divergent_share);
  for (std::size_t index = 0; divergent > allowed && index < entries_.size(); ++index) {
    if (entries_[index].record.diverges != 0) shares[index] *= allowed / divergent;
  }
  return shares;
}

void ParentPool::evict(const std::vector<double>& shares) {
  if (entries_.size() <= most_parents && bytes_ <= most_parent_bytes) return;
  std::vector<std::size_t> order(entries_.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return shares[a] > shares[b]; });
  std::size_t kept = 0;
  std::size_t bytes = 0;
  for (const std::size_t index : order) {
    bytes += size_of(entries_[index]);
    if (++kept > most_parents || bytes > most_parent_bytes) entries_[index].record.evicted = 1;
  }
}

std::shared_ptr<const Parents> ParentPool::parents(std::size_t ahead) const {
  auto parents = std::make_shared<Parents>();
  for (const Entry& entry : entries_) {
    const std::uint32_t weight = entry.record.weights.at(ahead);
    if (weight > 0) parents->add(entry.parent, weight);
  }
  return parents;
}

}  // namespace outvote
