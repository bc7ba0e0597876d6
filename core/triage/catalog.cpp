#include "core/triage/catalog.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/findings/grouping.h"

namespace outvote {
namespace {

constexpr std::size_t most_cores_per_finding = 32;

}  // namespace

Catalog::Catalog(const TriagePanel& panel)
    : panel_(panel),
      reasons_(panel.members, {}),
      shared_reasons_(std::make_shared<Reasons>(reasons_)) {}

void Catalog::load(std::vector<CoreRecord> stored, const Refusals& refusals) {
  count_refusals(refusals);
  const std::scoped_lock lock(mutex_);
  news_.refusals.clear();
  for (CoreRecord& record : stored) {
    stored_.insert(record.id);
    if (!record.shared) add(make_core(std::move(record)), SIZE_MAX);
  }
}

CoreRef Catalog::make_core(CoreRecord record) const {
  const Signature signature = effective_signature(record);
  Pattern pattern = decode_pattern(record.trigger ? record.trigger->pattern : "");
  return std::make_shared<KnownCore>(
      KnownCore{std::move(record), signature, panel_.judge.decide(signature), std::move(pattern)});
}

std::vector<std::string> Catalog::keys_of(const KnownCore& core) const {
  const CoreRecord& record = core.record;
  const std::string party = party_of(record, panel_.members) + '\n';
  std::vector<std::string> keys = record.cured_with;
  for (const auto& key :
       reasons_.telling(panel_.judge, record.smallest, core.verdict, record.owner))
    keys.push_back(party + key);
  if (record.trigger && !record.trigger->place.empty())
    keys.push_back(party + record.trigger->place);
  keys.push_back(record.id);
  return keys;
}

Catalog::Admission Catalog::add(const CoreRef& core, std::size_t most_in_finding) {
  const std::vector<std::string> keys = keys_of(*core);
  const auto known = std::ranges::find_if(keys, [&](auto& key) {
    return head_by_key_.contains(key) && by_id_.contains(head_by_key_.at(key));
  });
  const std::string head = known == keys.end() ? core->id() : head_by_key_.at(*known);
  if (known != keys.end() && sizes_[head] >= most_in_finding) return {by_id_.at(head)};
  if (cores_->size() >= most_kinds_kept && !stored_.contains(core->id())) {
    news_.notices.insert(fmt::format(
        "the run has more than {} smallest inputs; the cases of the others count as unexplained",
        most_kinds_kept));
    return {};
  }
  const bool is_new_finding = known == keys.end();
  for (const std::string& key : keys) head_by_key_[key] = head;
  ++sizes_[head];
  auto grown = std::make_shared<Cores>(*cores_);
  grown->push_back(core);
  cores_ = std::move(grown);
  by_id_[core->id()] = core;
  return {core, true, is_new_finding};
}

std::shared_ptr<const Cores> Catalog::cores() const {
  const std::scoped_lock lock(mutex_);
  return cores_;
}

std::shared_ptr<const Reasons> Catalog::reasons() const {
  const std::scoped_lock lock(mutex_);
  return shared_reasons_;
}

CoreRef Catalog::find(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

std::size_t Catalog::findings() const {
  const std::scoped_lock lock(mutex_);
  return sizes_.size();
}

void Catalog::count_refusals(const Refusals& more) {
  const std::scoped_lock lock(mutex_);
  const std::size_t before = reasons_.counts().size();
  for (const auto& [key, count] : more) {
    if (reasons_.counts().size() >= most_kinds_kept && !reasons_.counts().contains(key)) continue;
    reasons_.add({{key, count}});
    news_.refusals[key] += count;
  }
  // The shares of the reasons change slowly, so a copy is made only now and then.
  if (!more.empty() && (reasons_.counts().size() > before || std::has_single_bit(++counts_)))
    shared_reasons_ = std::make_shared<Reasons>(reasons_);
}

Catalog::Admission Catalog::admit(CoreRecord record, bool runs_other_code) {
  const CoreRef core = make_core(std::move(record));
  const bool is_confirmed = core->record.confirmation.stability != Stability::unconfirmed;
  const std::scoped_lock lock(mutex_);
  if (const auto known = by_id_.find(core->id()); known != by_id_.end()) return {known->second};
  Admission admission = add(core, runs_other_code ? SIZE_MAX : most_cores_per_finding);
  if (admission.is_new && is_confirmed && stored_.insert(core->id()).second) {
    news_.cores.push_back(core->record);
  }
  return admission;
}

void Catalog::confirm(CoreRecord record) {
  const CoreRef core = make_core(std::move(record));
  const std::scoped_lock lock(mutex_);
  auto all = std::make_shared<Cores>(*cores_);
  std::ranges::replace(*all, by_id_.at(core->id()), core);
  cores_ = std::move(all);
  by_id_[core->id()] = core;
  if (stored_.insert(core->id()).second) news_.cores.push_back(core->record);
}

void Catalog::retract(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  auto rest = std::make_shared<Cores>(*cores_);
  std::erase_if(*rest, [&](const CoreRef& core) { return core->id() == id; });
  cores_ = std::move(rest);
  by_id_.erase(id);
  sizes_.erase(id);
}

void Catalog::add_alias(Alias alias) {
  const std::scoped_lock lock(mutex_);
  news_.aliases.insert(std::move(alias));
}

void Catalog::add_notice(std::string sentence) {
  const std::scoped_lock lock(mutex_);
  news_.notices.insert(std::move(sentence));
}

Catalog::News Catalog::take_news() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

}  // namespace outvote
